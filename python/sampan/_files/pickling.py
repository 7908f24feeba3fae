"""Writes the pickles that Paddle reads, with nothing in them that `load` would refuse."""

import codecs
import pickle
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import IO, Any

from sampan._bridge.arrays import is_numpy
from sampan._files.arrays import BLANK_CODES, Array, ElementType, Refusal
from sampan._files.stream import Stream
from sampan._files.unpickling import ALLOWED
from sampan._tensor import Tensor


class Global:
    """A function or a class of another library, by its name."""

    def __init__(self, module: str, name: str) -> None:
        self.instruction = pickle.GLOBAL + f"{module}\n{name}\n".encode()

    def __call__(self) -> None:
        """Pickle writes a call only of what is callable."""


# NumPy 1 and 2 both answer to these names.
_DTYPE, _NDARRAY = Global("numpy", "dtype"), Global("numpy", "ndarray")
_RECONSTRUCT = Global("numpy.core.multiarray", "_reconstruct")
_SCALAR = Global("numpy.core.multiarray", "scalar")

#: A subclass of one of these is saved as the first of them that it is.
_CONTAINERS: tuple[type, ...] = (OrderedDict, dict, list, tuple, set, frozenset)
_ATOMS: tuple[type, ...] = (bool, int, float, complex, bytes, bytearray)


def _is_array(obj: object) -> bool:
    return is_numpy(obj) and isinstance(obj, sys.modules["numpy"].ndarray)


def _described(array: Any) -> Array:
    if hasattr(array, "mask"):
        raise Refusal("a masked array would lose its mask; save its data and its mask apart")
    return Array.from_numpy(array)


def plain(obj: Any) -> Any:
    """What is written in place of `obj`."""
    if isinstance(obj, Tensor):
        return obj.name, Array.from_tensor(obj)
    if isinstance(obj, (Array, ElementType, Global, Stream, slice)) or obj is None:
        return obj
    if is_numpy(obj) and not isinstance(obj, (str, bytes)):
        return _described(obj) if _is_array(obj) else obj
    if isinstance(obj, tuple) and len(obj) == 2 and isinstance(obj[0], str) and _is_array(obj[1]):
        return obj[0], replace(_described(obj[1]), is_bare=True)
    if isinstance(obj, str):
        return str.__str__(obj)  # An enum's own `__str__` gives its name, and not its value.
    for kind in (*_CONTAINERS, *_ATOMS):
        if isinstance(obj, kind):
            return obj if type(obj) is kind else kind(obj)
    if f"{getattr(obj, '__module__', '')}.{getattr(obj, '__name__', '')}" in ALLOWED:
        return obj
    if hasattr(obj, "state_dict"):
        raise Refusal(f"cannot save a whole {type(obj).__name__}; save its state_dict()")
    raise Refusal(f"a file holds only tensors and plain data, got {type(obj).__name__}")


# Python's own, unlike the one in C, can name a function without importing it.
class Pickler(pickle._Pickler):
    write: Callable[[bytes], None]
    proto: int
    framer: Any

    def __init__(self, file: IO[bytes], protocol: int) -> None:
        super().__init__(file, protocol)
        self._file = file
        #: So that what is shared is written once. Each original is kept, and with it its id.
        self._stand_ins: dict[int, tuple[Any, Any]] = {}

    def dump(self, obj: Any) -> None:
        try:
            super().dump(obj)
        except Refusal as refusal:
            raise ValueError(f"save: {refusal}") from None

    def _plain(self, obj: Any) -> Any:
        return plain(obj)

    def _stand_in(self, obj: Any) -> Any:
        if id(obj) in self._stand_ins:
            return self._stand_ins[id(obj)][1]
        if (written := self._plain(obj)) is not obj:
            self._stand_ins[id(obj)] = obj, written
        return written

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        obj = self._stand_in(obj)
        if isinstance(obj, Global):
            self.write(obj.instruction)
        elif isinstance(obj, Stream):
            self._save_stream(obj)
        else:
            super().save(obj, save_persistent_id)  # type: ignore[misc]

    def _save_stream(self, stream: Stream) -> None:
        """Writes it as bytes, which for protocol 2 are a call that encodes text."""
        if self.proto > 2:
            self._write_sized(pickle.BINBYTES, pickle.BINBYTES8, stream.size, stream.pieces())
            return

        def text() -> Iterable[bytes]:
            return (piece.decode("latin1").encode() for piece in stream.pieces())

        self.save(codecs.encode)
        self._write_sized(pickle.BINUNICODE, pickle.BINUNICODE8, sum(map(len, text())), text())
        self.save("latin1")
        self.write(pickle.TUPLE2 + pickle.REDUCE)

    def _write_sized(
        self, code: bytes, long_code: bytes, size: int, pieces: Iterable[bytes | bytearray]
    ) -> None:
        if (is_long := size >= 2**32) and self.proto < 4:
            raise Refusal("an array of 4 GiB or more needs protocol 4")
        # Like pickle's own large objects, it stands between frames.
        self.framer.commit_frame(force=True)
        self._file.write(
            (long_code if is_long else code) + size.to_bytes(8 if is_long else 4, "little")
        )
        for piece in pieces:
            self._file.write(piece)

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, ElementType):
            return _DTYPE, (str(obj),)
        if isinstance(obj, Array):
            state = (1, obj.shape, obj.element, obj.is_fortran, obj.data)
            return _RECONSTRUCT, (_NDARRAY, (0,), BLANK_CODES[obj.is_bare]), state
        if is_numpy(obj):
            return _SCALAR, (ElementType(obj.dtype.str), obj.tobytes())
        return NotImplemented
