"""The tensors that a module lists and an optimizer trains."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from sampan._generated import ops
from sampan.torch._lifting import FUNCTIONS
from sampan.torch._tensor import Tensor

__all__ = ["Buffer", "Parameter", "UninitializedBuffer", "UninitializedParameter", "is_lazy"]


class Parameter(Tensor):
    """A tensor that belongs to the module that it is assigned to. It shares `data`'s elements."""

    def __init__(self, data: Any = None, requires_grad: bool = True) -> None:
        if data is not None and not isinstance(data, Tensor):
            raise TypeError(f"Parameter: data must be a tensor, got {type(data).__name__}")
        self._inner = ops.zeros([0]) if data is None else ops.detach(data._inner)
        self.requires_grad = requires_grad

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


class Buffer(Tensor):
    """A tensor that becomes a buffer of the module that it is assigned to."""

    def __init__(self, data: Any = None, *, persistent: bool = True) -> None:
        self._inner = ops.zeros([0]) if data is None else ops.detach(data._inner)
        self.persistent = persistent


class _Uninitialized(Tensor):
    """A tensor whose shape the first input of its module decides."""

    _becomes: ClassVar[type[Tensor]]

    def __init__(self, requires_grad: bool, device: object, dtype: Any) -> None:
        self._inner = FUNCTIONS["empty"](0, device=device, dtype=dtype)._inner
        self.requires_grad = requires_grad

    def materialize(self, shape: Sequence[int], device: object = None, dtype: Any = None) -> None:
        """Gives it elements, which are yet to be set."""
        where = {"device": device or self.device, "dtype": dtype or self.dtype}
        self.data = FUNCTIONS["empty"](shape, **where)
        self.__class__ = self._becomes  # type: ignore[assignment]

    @property
    def shape(self) -> Any:
        raise RuntimeError(f"an {type(self).__name__} has no shape until its module has run once")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(_Uninitialized, Parameter):
    _becomes = Parameter

    def __init__(
        self, requires_grad: bool = True, device: object = None, dtype: Any = None
    ) -> None:
        super().__init__(requires_grad, device, dtype)


class UninitializedBuffer(_Uninitialized):
    _becomes = Tensor

    def __init__(
        self, requires_grad: bool = False, device: object = None, dtype: Any = None
    ) -> None:
        super().__init__(requires_grad, device, dtype)


def is_lazy(param: object) -> bool:
    return isinstance(param, _Uninitialized)
