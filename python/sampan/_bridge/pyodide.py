"""The transport in Pyodide, over bridge.ts and calls.ts in python/host."""

import gc
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyodide.ffi import to_js

_host, _calls = import_module("_sampan_wasm"), import_module("_sampan_calls")
read, write, tensors, mirror = _host.read, _host.write, _host.tensors, _host.mirror
request_gpu = _host.request_gpu
Handle, call, shortcut = _calls.Handle, _calls.call, _calls.shortcut


def register(callback: Callable[[list[float]], list[float] | None]) -> Any:
    return _host.register(lambda words: to_js(callback(words.to_py())))


def around_collections(before: Callable[[int], bool], after: Callable[[], None]) -> None:
    needs_after = False

    def on_collection(phase: str, info: dict[str, int]) -> None:
        nonlocal needs_after
        # A start gets here only if an interrupt cut the last stop short.
        if needs_after:
            after()
            needs_after = False
        if phase == "start" and info["generation"] > 0:
            needs_after = True  # It stays so if an interrupt cuts `before` short.
            needs_after = before(info["generation"])

    gc.callbacks.append(on_collection)
