"""The transport in Pyodide, over python/host/bridge.ts."""

from array import array
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyodide.ffi import to_js

_host = import_module("_sampan_wasm")
_call, _call_long = _host.call, _host.call_long
read, write, release, tensors = _host.read, _host.write, _host.release, _host.tensors


def call(op: int, words: list[float]) -> Any:
    reply = _call(op, *words) if len(words) < 64 else _call_long(op, array("d", words))
    # Not to_memoryview or to_py, which leak an object each time in Pyodide 0.29.
    return reply if isinstance(reply, (int, float)) else array("d", reply.to_bytes()).tolist()


def shortcut(handle_class: type, general: Any, decode: Any) -> Any:
    return general


def register(callback: Callable[[list[float]], list[float] | None]) -> Any:
    return _host.register(lambda words: to_js(callback(words.to_py())))
