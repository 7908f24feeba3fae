"""Reads a pickle as data. A file names functions, and gets only the harmless ones listed here."""

import io
import pickle
from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import IO, Any, ClassVar

from sampan._files.arrays import Array, ElementType, Refusal
from sampan._size import Size


def _blank_array(*_: object) -> Array:
    return Array((0,), ElementType("i1"), False, b"")


def _ndarray(*_: object) -> None:
    """NumPy names its class, but only as an argument."""
    raise Refusal("the file calls numpy.ndarray, which no pickle of an array does")


def _array_from_buffer(data: bytes, element: ElementType, shape: Any, order: str) -> Array:
    return Array(shape, element, {"C": False, "F": True}[order], data)


def _scalar(element: ElementType, data: bytes) -> Any:
    return Array((), element, False, data).to_numpy()[()]


def _paddles_eval(source: object, scope: object = None) -> Array:
    """Paddle writes a bare tensor as `eval("data", {"data": array})`, which means the array."""
    if source == "data" and type(scope) is dict and isinstance(array := scope.get("data"), Array):
        return array
    raise Refusal("the file asks to run code with eval, and load runs none")


def _encode(text: str, encoding: str) -> bytes:
    """Protocol 2 writes bytes as text. Any other encoding would import its module."""
    if encoding != "latin1":
        raise Refusal(f"the file asks for the encoding {encoding!r}")
    return text.encode("latin1")


_BUILTINS = (int, float, complex, tuple, list, dict, set, frozenset, slice)
ALLOWED: dict[str, Callable[..., object]] = {
    **{f"builtins.{kind.__name__}": kind for kind in _BUILTINS},
    # These two would take a number, and allocate that much.
    "builtins.bytes": lambda: b"",
    "builtins.bytearray": lambda data=b"": bytearray(memoryview(data)),
    "builtins.eval": _paddles_eval,
    "_codecs.encode": _encode,
    "collections.OrderedDict": OrderedDict,
    "collections.defaultdict": defaultdict,
    "numpy.dtype": ElementType,
    "numpy.ndarray": _ndarray,
    "numpy.core.multiarray._reconstruct": _blank_array,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _array_from_buffer,
    "paddle.base.libpaddle.Size": Size,
    "paddle.base.dygraph.math_op_patch.TensorSize": int,
}
#: The spellings of Python 2, which protocol 2 keeps, and of NumPy 2.
_RENAMED = {"__builtin__.long": "builtins.int", "__builtin__.": "builtins.", "numpy._": "numpy."}


class _Bounded:
    """A file that refuses to read past its end, so that a false length allocates nothing."""

    def __init__(self, file: IO[bytes]) -> None:
        start = file.tell()
        self._file, self._end = file, file.seek(0, io.SEEK_END)
        file.seek(start)

    def read(self, size: int) -> bytes:
        if size > self._end - self._file.tell():
            raise EOFError
        return self._file.read(size)

    def readline(self) -> bytes:
        if not (line := self._file.readline()).endswith(b"\n"):
            raise EOFError
        return line


# Python's own, unlike the one in C, lets a subclass replace an instruction.
class _Unpickler(pickle._Unpickler):
    stack: list[Any]
    read: Callable[[int], bytes]

    def find_class(self, module: str, name: str) -> Any:
        wanted = known = f"{module}.{name}"
        for old, new in _RENAMED.items():
            known = known.replace(old, new, 1)
        if known not in ALLOWED:
            raise Refusal(f"the file asks for {wanted}, and load reads only tensors and plain data")
        return ALLOWED[known]

    def _build(self) -> None:
        """Would set any attribute of anything, the allowed classes included."""
        state, target = self.stack.pop(), self.stack[-1]
        if type(target) in (Array, ElementType):
            target.fill(state)
        elif type(target) not in (OrderedDict, int):
            raise Refusal(f"the file asks to change a {type(target).__name__}")

    def _bytearray(self) -> None:
        """Would allocate before it reads."""
        self.stack.append(bytearray(self.read(int.from_bytes(self.read(8), "little"))))

    def _extension(self) -> None:
        """Would find a class by its number, in a cache that `find_class` does not guard."""
        raise Refusal("the file asks for a registered extension of pickle")

    dispatch: ClassVar[dict[int, Any]] = {
        **pickle._Unpickler.dispatch,
        **dict.fromkeys(pickle.EXT1 + pickle.EXT2 + pickle.EXT4, _extension),
        pickle.BUILD[0]: _build,
        pickle.BYTEARRAY8[0]: _bytearray,
    }


def read_pickle(file: IO[bytes]) -> Any:
    """The next object in the file, with an `Array` for each of NumPy's arrays."""
    try:
        return _Unpickler(_Bounded(file), encoding="latin1").load()
    except EOFError:
        raise ValueError("the file is truncated: it ends in the middle of its data") from None
    except (Refusal, ImportError, MemoryError, OSError):
        raise
    except Exception as error:
        raise ValueError(f"the file is damaged: {type(error).__name__}: {error}") from None
