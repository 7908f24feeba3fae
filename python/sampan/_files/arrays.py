"""NumPy's arrays as a pickle describes them.

These stand in for NumPy's classes in both directions. So tensors travel where there is no NumPy,
and nothing in a file reaches NumPy's own unpickling, which trusts it with raw pointers.
"""

import math
import re
from dataclasses import dataclass
from typing import Any

from sampan._bridge.dtype import DType
from sampan._bridge.place import moved
from sampan._bridge.wire import from_array
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan._tensor import Tensor

#: NumPy has no bfloat16, so Paddle keeps its bits in uint16.
_CODES = {
    DType.bool: "b1",
    DType.uint8: "u1",
    DType.int8: "i1",
    DType.int16: "i2",
    DType.int32: "i4",
    DType.int64: "i8",
    DType.float16: "f2",
    DType.bfloat16: "u2",
    DType.float32: "f4",
    DType.float64: "f8",
    DType.complex64: "c8",
    DType.complex128: "c16",
}
_DTYPES = {code: dtype for dtype, code in _CODES.items()}
_PLAIN_CODE = re.compile(r"([<>|=]?)(b1|[iu][1248]|f[248]|c8|c16|[SU][1-9]\d{0,8})")


#: NumPy's pickle first makes an empty array of any dtype. Sampan's choice of it marks `is_bare`.
BLANK_CODES = {False: b"b", True: b"B"}


class Refusal(ValueError):
    """A file is whole, but holds something that is not plain data."""


class ElementType:
    """A dtype of numbers or of text, made and filled with the arguments that NumPy's takes."""

    def __init__(self, spelling: str, align: bool = False, copy: bool = False) -> None:
        # In Pyodide, Python's own pickle spells int32 by its name.
        if not (found := _PLAIN_CODE.fullmatch("i4" if spelling == "int32" else spelling)):
            raise Refusal(f"an array must hold numbers or text, got the dtype {spelling!r}")
        self.is_big_endian, self.code = found[1] == ">", found[2]

    def fill(self, state: tuple[Any, ...]) -> None:
        self.is_big_endian = state[1] == ">"

    @property
    def size(self) -> int:
        return int(self.code[1:]) * (4 if self.code[0] == "U" else 1)

    def __str__(self) -> str:
        return (">" if self.is_big_endian else "<") + self.code


@dataclass(eq=False, repr=False)
class Array:
    """The fields are in the order of the state that NumPy pickles."""

    shape: tuple[int, ...]
    element: ElementType
    is_fortran: bool
    data: Stream
    #: Set where a program paired it with text, which would pass for a tensor and its name.
    is_bare: bool = False

    def __post_init__(self) -> None:
        self.shape, self.is_fortran = tuple(self.shape), bool(self.is_fortran)
        data: object = self.data
        if isinstance(data, str):  # As Python 2 wrote bytes.
            data = data.encode("latin1")
        if isinstance(data, (bytes, bytearray)):
            self.data = Stream.of_bytes(data)
        if not isinstance(self.element, ElementType) or not isinstance(self.data, Stream):
            raise ValueError("an array lacks its dtype or its elements")
        if len(self.shape) > 64 or not all(type(n) is int and 0 <= n < 2**63 for n in self.shape):
            raise ValueError("an array has no valid shape")
        if math.prod(self.shape) * self.element.size != self.data.size:
            raise ValueError(f"an array of {self.element} {self.shape} has {self.data.size} bytes")

    def fill(self, state: tuple[Any, ...]) -> None:
        vars(self).update(vars(Array(*state[-4:])), is_bare=self.is_bare)

    @staticmethod
    def from_tensor(tensor: Tensor) -> "Array":
        element = ElementType(_CODES[tensor.dtype])
        return Array(tuple(tensor.shape), element, False, Stream.of_tensor(tensor))

    @staticmethod
    def from_numpy(array: Any) -> "Array":
        from sampan._bridge.numpy import as_stored

        array = as_stored(array)
        return Array(array.shape, ElementType(array.dtype.str), False, Stream.of_array(array))

    def to_numpy(self) -> Any:
        import numpy as np

        from sampan._bridge.numpy import stored_dtype

        flat = np.frombuffer(self.data.to_bytes(), stored_dtype(np.dtype(str(self.element))))
        return flat.reshape(self.shape, order="F" if self.is_fortran else "C")

    def to_tensor(self) -> Any:
        """A tensor at the default place, or NumPy's array if no tensor has this dtype."""
        if (dtype := _DTYPES.get(self.element.code)) is None:
            return self.to_numpy()
        if self.is_fortran or self.element.is_big_endian:
            return moved(from_array(self.to_numpy()))
        if dtype is DType.bool:
            return moved(ops.decode_stored(self.data.to_tensor(), "BOOL", self.shape))
        return moved(self.data.to_tensor(dtype, self.shape))
