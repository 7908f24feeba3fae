from enum import Enum

from sampan._generated.enums import DTYPES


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

    def __repr__(self) -> str:
        return f"paddle.{self.value}"

    __str__ = __repr__


BY_CODE = tuple(map(DType, DTYPES))
