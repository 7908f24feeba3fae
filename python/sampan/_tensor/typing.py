"""The types of the arguments that ops take. Only type checkers import this."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

from sampan._bridge.dtype import DType
from sampan._tensor.tensor import Tensor


class Array(Protocol):
    def __array__(self) -> Any: ...


TensorLike: TypeAlias = Tensor | Array
Operand: TypeAlias = TensorLike | complex
Tensors: TypeAlias = TensorLike | Sequence[TensorLike]
OptionalTensors: TypeAlias = TensorLike | Sequence[TensorLike | None]
Ints: TypeAlias = int | Tensor | Sequence[int | Tensor]
DTypeLike: TypeAlias = DType | str | type
