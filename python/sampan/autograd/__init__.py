"""Backward passes, and ops with a gradient of the user's own."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sampan._functions.grad_mode import *  # noqa: F403
from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._generated.autograd import *  # noqa: F403
from sampan._generated.paddle import grad as grad
from sampan._generated.paddle import is_grad_enabled as is_grad_enabled
from sampan._tensor import Tensor
from sampan._tensor.collector import GraphCallback

if TYPE_CHECKING:
    from sampan.autograd._jacobian import hessian as hessian
    from sampan.autograd._jacobian import jacobian as jacobian
    from sampan.autograd._saved_tensors import saved_tensors_hooks as saved_tensors_hooks

_lazy_names = {
    "hessian": "_jacobian",
    "jacobian": "_jacobian",
    "saved_tensors_hooks": "_saved_tensors",
}
__all__ = ["Function", "PyLayer", "PyLayerContext", "backward", *_lazy_names]  # noqa: F405


class PyLayerContext:
    """Carries what a `PyLayer`'s forward pass leaves for its backward pass."""

    def __init__(self) -> None:
        self._saved: tuple[object, ...] = ()
        self._constant: tuple[Tensor, ...] = ()
        self._zero_filled = True

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self._saved = tensors

    def saved_tensor(self) -> tuple[Any, ...]:
        return self._saved

    def mark_non_differentiable(self, *outputs: Tensor) -> None:
        self._constant = outputs

    def mark_not_inplace(self, *tensors: Tensor) -> None:
        """Asks for an input that is also an output to come back as a new tensor, as all do here."""

    def set_materialize_grads(self, value: bool) -> None:
        """Whether the gradient of an unused output is zeros, as at first, or None."""
        self._zero_filled = value


class PyLayer:
    """An op with its own gradient. A subclass has static `forward` and `backward` methods."""

    @staticmethod
    def forward(ctx: PyLayerContext, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a PyLayer must define forward")

    @staticmethod
    def backward(ctx: PyLayerContext, *grads: Any) -> Any:
        """Gets a gradient for each output tensor, and returns one for each input tensor."""
        raise NotImplementedError("a PyLayer must define backward")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        ctx = PyLayerContext()
        with GradMode(False):
            result = cls.forward(ctx, *args, **kwargs)
        outputs = _tensors_in(result)
        if not outputs:
            raise ValueError(f"{cls.__name__}: forward must return at least one tensor")

        # The core keeps the saved tensors, so that it notices when one is changed in place.
        saved = _tensors_in(ctx._saved)
        template = _replace(ctx._saved, lambda _: Tensor)
        constant = [any(x is marked for marked in ctx._constant) for x in outputs]
        ctx._saved = ctx._constant = ()

        def backward(grads: list[Tensor | None], restored: list[Tensor]) -> list[object]:
            ctx._saved = _replace(template, lambda _: restored.pop(0))
            try:
                return _flatten(cls.backward(ctx, *grads))
            finally:
                ctx._saved = ()

        inputs = _tensors_in([*args, *kwargs.values()])
        rule = GraphCallback(backward)
        recorded = ops.record_custom(cls.__name__, inputs, outputs, saved, rule, ctx._zero_filled)
        rule.kept_by(recorded[0])
        for tensor, is_constant in zip(recorded, constant, strict=True):
            tensor.stop_gradient |= is_constant
        return _replace(result, lambda _: recorded.pop(0))


Function = PyLayer


def _flatten(value: object) -> list[object]:
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in _flatten(item)]
    return [value]


def _tensors_in(value: object) -> list[Tensor]:
    return [leaf for leaf in _flatten(value) if isinstance(leaf, Tensor)]


def _replace(value: object, change: Callable[[object], object]) -> Any:
    """`value` with each tensor in it changed. The class `Tensor` holds the place of one."""
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(_replace(x, change) for x in value)
    return change(value) if isinstance(value, Tensor) or value is Tensor else value
