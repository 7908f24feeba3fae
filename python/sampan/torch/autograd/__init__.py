"""Gradients without `Tensor.backward`, and ops with a gradient of the user's own."""

from typing import Any

from sampan import enable_grad as enable_grad
from sampan import no_grad as no_grad
from sampan import set_grad_enabled as set_grad_enabled
from sampan.torch._lifting import METHODS as _METHODS
from sampan.torch._tensor import Tensor as _Tensor
from sampan.torch.autograd._passes import backward as backward
from sampan.torch.autograd._passes import grad as grad

_lazy = ("function", "functional", "graph")
_lazy_names = {"Function": "function", "gradcheck": "_checking", "gradgradcheck": "_checking"}
_unlisted = ("Any",)


class _AnyTensor(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, _Tensor)


class Variable(metaclass=_AnyTensor):
    """How lessons from before PyTorch 0.4 ask for a gradient. Every tensor counts as one."""

    def __new__(cls, data: Any, requires_grad: bool = False) -> Any:
        if not isinstance(data, cls):
            raise TypeError(f"Variable: data must be a tensor, got {type(data).__name__}")
        return _METHODS["detach"](data).requires_grad_(requires_grad)
