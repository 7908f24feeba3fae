from enum import Enum
from types import DynamicClassAttribute
from typing import Any, cast

from sampan._bridge.dialect import dialect_bits
from sampan._bridge.transport import Words, transport
from sampan._generated.enums import DTYPES, Op


class DType(Enum):
    """The type of a tensor's elements."""

    bool = "bool"
    uint8 = "uint8"
    int8 = "int8"
    int16 = "int16"
    int32 = "int32"
    int64 = "int64"
    float16 = "float16"
    bfloat16 = "bfloat16"
    float32 = "float32"
    float64 = "float64"
    complex64 = "complex64"
    complex128 = "complex128"

    @DynamicClassAttribute
    def name(self) -> str:
        return self._name_.upper()

    def __str__(self) -> str:
        return f"paddle.{self.value}"

    def __repr__(self) -> str:
        # The wire format needs this class, so the reply is read here: a tag, and then the number.
        if cast(Words, transport.call(Op.GET_DIALECT + dialect_bits.get(), []))[1] == 2:
            return str(self)
        return f"<DataType.{self.name}: {_PADDLE_NUMBERS[BY_CODE.index(self)]}>"


BY_CODE = tuple(map(DType, DTYPES))
_PADDLE_NUMBERS = (1, 2, 3, 5, 7, 9, 15, 16, 10, 11, 12, 13)

#: What NumPy's other names mean to Paddle. `paddle.float` and `paddle.int` are narrower than these.
NUMPY_NAMES = {
    "int": "int64",
    "long": "int64",
    "half": "float16",
    "uint16": "bfloat16",
    "single": "float32",
    "float": "float64",
    "double": "float64",
    "complex": "complex128",
}

#: The names from C that Paddle and PyTorch give to dtypes, and to the methods that cast to them.
C_NAMES = {
    "byte": DType.uint8,
    "char": DType.int8,
    "short": DType.int16,
    "int": DType.int32,
    "long": DType.int64,
    "half": DType.float16,
    "float": DType.float32,
    "double": DType.float64,
    "cfloat": DType.complex64,
    "cdouble": DType.complex128,
}


def spelled(dtype: Any) -> Any:
    """`dtype` in a spelling that the core reads."""
    return NUMPY_NAMES.get(dtype, dtype) if type(dtype) is str else dtype
