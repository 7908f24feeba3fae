"""Writes the pickles that Paddle reads, with nothing in them that `load` would refuse."""

import pickle
import sys
from collections import OrderedDict
from collections.abc import Callable
from typing import IO, Any

from sampan._data import is_numpy
from sampan._files.arrays import Array, ElementType, Refusal
from sampan._files.unpickling import ALLOWED
from sampan._tensor import Tensor


class _Global:
    """One of NumPy's functions, by the name that NumPy 1 and 2 both answer to."""

    def __init__(self, module: str, name: str) -> None:
        self.instruction = pickle.GLOBAL + f"{module}\n{name}\n".encode()

    def __call__(self) -> None:
        """Pickle writes a call only of what is callable."""


_DTYPE, _NDARRAY = _Global("numpy", "dtype"), _Global("numpy", "ndarray")
_RECONSTRUCT = _Global("numpy.core.multiarray", "_reconstruct")
_SCALAR = _Global("numpy.core.multiarray", "scalar")

#: A subclass of one of these is saved as the first of them that it is.
_CONTAINERS: tuple[type, ...] = (OrderedDict, dict, list, tuple, set, frozenset)
_ATOMS: tuple[type, ...] = (bool, int, float, complex, str, bytes, bytearray)


def _plain(obj: Any) -> Any:
    """What is written in place of `obj`."""
    if isinstance(obj, Tensor):
        return obj.name, Array.from_tensor(obj)
    if isinstance(obj, (Array, ElementType, slice)) or obj is None:
        return obj
    if is_numpy(obj) and not isinstance(obj, (str, bytes)):
        return Array.from_numpy(obj) if isinstance(obj, sys.modules["numpy"].ndarray) else obj
    for kind in (*_CONTAINERS, *_ATOMS):
        if isinstance(obj, kind):
            return obj if type(obj) is kind else kind(obj)
    if f"{getattr(obj, '__module__', '')}.{getattr(obj, '__name__', '')}" in ALLOWED:
        return obj
    if hasattr(obj, "state_dict"):
        raise Refusal(f"cannot save a whole {type(obj).__name__}; save its state_dict()")
    raise Refusal(f"a file holds only tensors and plain data, got {type(obj).__name__}")


# Python's own, unlike the one in C, can name a function without importing it.
class _Pickler(pickle._Pickler):
    write: Callable[[bytes], None]

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if isinstance(obj, _Global):
            self.write(obj.instruction)
        else:
            super().save(_plain(obj))  # type: ignore[misc]

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, ElementType):
            return _DTYPE, (str(obj),)
        if isinstance(obj, Array):
            state = (1, obj.shape, obj.element, obj.is_fortran, obj.data)
            return _RECONSTRUCT, (_NDARRAY, (0,), b"b"), state
        if is_numpy(obj):
            return _SCALAR, (ElementType(obj.dtype.str), obj.tobytes())
        return NotImplemented


def dump(obj: object, file: IO[bytes], protocol: int) -> None:
    try:
        _Pickler(file, protocol).dump(obj)
    except Refusal as refusal:
        raise ValueError(f"save: {refusal}") from None
