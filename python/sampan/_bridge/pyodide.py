"""The transport in Pyodide, over python/host/bridge.ts."""

import gc
from array import array
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyodide.ffi import to_js

_host = import_module("_sampan_wasm")
read, write, tensors, mirror = _host.read, _host.write, _host.tensors, _host.mirror

#: Short requests and replies pass through here, since each value that Pyodide converts is slow.
_mailbox = array("d", bytes(8 * 512))
_call, _call_long = _host.open_mailbox(_mailbox), _host.call_long


class Handle:
    __slots__ = ()
    _handle: float = 0

    def __del__(self, release: Callable[[float], None] = _host.release) -> None:
        release(self._handle)


def call(op: int, words: list[float]) -> Any:
    if (length := len(words)) <= len(_mailbox):
        _mailbox[:length] = array("d", words)
        reply = _call(op, length)
    else:
        reply = _call_long(op, array("d", words))
    if isinstance(reply, (int, float)):
        return reply if reply > 0 else _mailbox[: -int(reply)].tolist()
    # Not to_memoryview or to_py, which leak an object each time in Pyodide 0.29.
    return array("d", reply.to_bytes()).tolist()


def shortcut(general: Any, decode: Any, dialect: Any) -> Any:
    return general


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
            # The collector can start while a request or a reply is in the mailbox.
            words, needs_after = _mailbox[:], True
            try:
                needs_after = before(info["generation"])
            finally:
                _mailbox[:] = words

    gc.callbacks.append(on_collection)
