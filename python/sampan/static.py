"""What needs no graph. The rest of this module builds static graphs, which is out of scope."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sampan._bridge.dtype import DType
from sampan._modules.namespace import make_namespace
from sampan._modules.static_graphs import GraphModule
from sampan._tensor import Tensor
from sampan._tensor.data import as_dtype
from sampan.nn._parameter import create_parameter

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

__all__ = ["InputSpec", "create_parameter"]


@dataclass(init=False, unsafe_hash=True)
class InputSpec:
    """The shape, dtype and name of an input. A size of None or -1 may vary."""

    shape: tuple[int, ...]
    dtype: DType | None
    name: str | None
    stop_gradient: bool

    def __init__(
        self,
        shape: Sequence[int | None],
        dtype: DTypeLike | None = "float32",
        name: str | None = None,
        stop_gradient: bool = False,
    ) -> None:
        if not isinstance(shape, (list, tuple)):
            raise TypeError(f"InputSpec: shape must be a list or a tuple, got {shape!r}")
        if not all(size is None or isinstance(size, int) for size in shape):
            raise ValueError(f"InputSpec: each size must be an integer or None, got {shape}")
        self.shape = tuple(-1 if size is None else max(size, -1) for size in shape)
        self.dtype = None if dtype is None else as_dtype(dtype)
        self.name, self.stop_gradient = name, stop_gradient

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> InputSpec:
        if not isinstance(tensor, Tensor):
            raise ValueError(f"from_tensor: expected a tensor, got {type(tensor).__name__}")
        return cls(tensor.shape, tensor.dtype, name or tensor.name)

    @classmethod
    def from_numpy(cls, ndarray: Any, name: str | None = None) -> InputSpec:
        return cls(ndarray.shape, ndarray.dtype, name)

    def batch(self, batch_size: int | Sequence[int]) -> InputSpec:
        """Puts an axis of this size in front."""
        sizes = tuple(batch_size) if isinstance(batch_size, (list, tuple)) else (batch_size,)
        if len(sizes) != 1:
            raise ValueError(f"batch: give one size, got {batch_size}")
        if not isinstance(sizes[0], int):
            raise TypeError(f"batch: the size must be an integer, got {batch_size!r}")
        self.shape = (sizes[0], *self.shape)
        return self

    def unbatch(self) -> InputSpec:
        """Drops the first axis."""
        if not self.shape:
            raise ValueError("unbatch: the shape has no axis")
        self.shape = self.shape[1:]
        return self

    def __repr__(self) -> str:
        return f"InputSpec({', '.join(f'{key}={value}' for key, value in vars(self).items())})"


make_namespace(sys.modules[__name__], GraphModule)
