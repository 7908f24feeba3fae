"""The transport in Pyodide, over python/host/bridge.ts."""

from array import array
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyodide.ffi import to_js

_host = import_module("_sampan_wasm")
read, write, tensors = _host.read, _host.write, _host.tensors

#: Short requests and replies pass through here, since each value that Pyodide converts is slow.
_mailbox = array("d", bytes(8 * 512))
_call, _call_long = _host.open_mailbox(_mailbox), _host.call_long


class Handle:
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


def shortcut(general: Any, decode: Any) -> Any:
    return general


def register(callback: Callable[[list[float]], list[float] | None]) -> Any:
    return _host.register(lambda words: to_js(callback(words.to_py())))
