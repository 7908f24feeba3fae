"""Tensors as PyTorch's pickles describe them: views of storages, whose bytes lie elsewhere.

A pickle handles only these descriptions, so it can never have a tensor computed with.
"""

from dataclasses import dataclass, field
from typing import Any

from sampan._bridge.dtype import DType
from sampan._files.stream import Stream
from sampan.torch._types import DTYPES

#: The name of the class of each dtype's storage.
STORAGE_NAMES = {
    DType.bool: "BoolStorage",
    DType.uint8: "ByteStorage",
    DType.int8: "CharStorage",
    DType.int16: "ShortStorage",
    DType.int32: "IntStorage",
    DType.int64: "LongStorage",
    DType.float16: "HalfStorage",
    DType.bfloat16: "BFloat16Storage",
    DType.float32: "FloatStorage",
    DType.float64: "DoubleStorage",
    DType.complex64: "ComplexFloatStorage",
    DType.complex128: "ComplexDoubleStorage",
}


@dataclass(frozen=True)
class Element:
    """The type of what a storage holds."""

    #: That in which its bytes are read.
    dtype: DType
    #: The name in safetensors of a type whose values the core decodes from those bytes.
    encoding: str | None = None

    @property
    def size(self) -> int:
        return DTYPES[self.dtype.value].itemsize


@dataclass(eq=False)
class Storage:
    key: str
    element: Element
    count: int
    location: str
    data: Stream | None = None

    @property
    def size(self) -> int:
        return self.count * self.element.size


@dataclass(eq=False)
class View:
    """A tensor. Its offset and strides count elements."""

    storage: Storage
    element: Element
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    requires_grad: bool = False
    is_parameter: bool = False
    #: PyTorch may put off conjugating or negating the elements.
    is_conjugated: bool = False
    is_negated: bool = False
    #: Those that a program has given the tensor.
    attributes: dict[str, Any] = field(default_factory=dict)
