"""The few functions through which Python reaches the core, natively or from Pyodide."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from importlib import import_module
from typing import Any, ClassVar, Protocol

Words = list[float]


class Handle:
    """Owns one of the core's tensors, which lives until Python drops its last reference."""

    _handle: float
    #: The class that results have.
    result_type: ClassVar[type["Handle"]]


class Transport(Protocol):
    #: The transport's own class of that description.
    Handle: type[Handle]

    def call(self, op: int, words: Words) -> float | Words:
        """Runs an op. The result is a tensor's handle, or else an encoded reply."""

    def shortcut(
        self, general: Callable[..., Any], decode: Callable[[Words], Any], dialect: ContextVar[int]
    ) -> Callable[..., Any]:
        """A function that does what `general` does, more quickly where it can."""

    def write(self, handle: float, data: memoryview) -> None:
        """Fills a contiguous tensor from bytes."""

    def read(self, handle: float, into: memoryview) -> None:
        """Copies out the bytes of a contiguous tensor."""

    def tensors(self) -> int:
        """The number of handles that are not yet released."""

    def register(self, callback: Callable[[Words], Words | None]) -> float:
        """Keeps a callback until the core is done with it, and returns its number."""

    def around_collections(self, before: Callable[[int], bool], after: Callable[[], None]) -> None:
        """Calls `before(generation)` as the collector starts on more than the youngest objects.

        Unless that returns False, `after()` follows the collection. It comes ahead of it
        if another thread has run an op since this one last did.
        """

    def borrow(
        self, address: int, start: int, length: int, dtype: int, read_only: bool, owner: object
    ) -> float:
        """Natively: the handle of a 1-D tensor that starts `start` elements from `address`."""

    def mirror(self, data: memoryview) -> float:
        """In Pyodide: the number of a callback for `ops.set_mirror`, which keeps `data` alive."""

    def request_gpu(self) -> str | None:
        """In Pyodide: starts WebGPU for a program that names the GPU, or tells why it cannot."""


transport: Transport = import_module(
    "sampan._bridge.pyodide" if sys.platform == "emscripten" else "sampan._native"
)
