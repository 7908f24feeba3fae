"""Bytes from an address, by what the platform offers."""

import sys
from collections.abc import Callable
from importlib import import_module

#: Takes the next piece of a file, and the size of the whole, or 0 where that is unknown.
Receiver = Callable[[bytes, int], object]
#: Takes how many bytes have reached the notebook's site, while that fetches the file, and its size.
Watcher = Callable[[int, int], object]

_SECONDS_OF_SILENCE = 20
_PIECE = 1 << 16


def in_browser() -> bool:
    return sys.platform == "emscripten" and hasattr(import_module("js"), "WorkerGlobalScope")


def transfer(url: str, receive: Receiver, watch: Watcher = lambda *_: None) -> None:
    """Raises an OSError for whatever goes wrong on the way."""
    if sys.platform == "emscripten":
        _through_host(url, receive, watch)
    else:
        _through_socket(url, receive)


def _through_host(url: str, receive: Receiver, watch: Watcher) -> None:
    """Pyodide has no sockets. The other side of this is in python/host/start.ts."""
    host = import_module("_sampan_host")
    if problem := host.download(url, lambda piece, size: receive(piece.to_bytes(), size), watch):
        raise OSError(problem)


def _through_socket(url: str, receive: Receiver) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_SECONDS_OF_SILENCE) as response:
            size = response.length or 0
            while piece := response.read1(_PIECE):
                receive(piece, size)
    except HTTPException as error:
        raise OSError(repr(error)) from error
