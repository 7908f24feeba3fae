from collections.abc import Iterable

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import Tensor

__all__ = ["clip_grad_norm_", "clip_grad_value_"]


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, Tensor) else dict.fromkeys(parameters)
    return [g for p in listed if (g := p.grad) is not None]


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Scales the gradients down to a joint norm of at most `max_norm`. Gives the norm they had."""
    return ops.limit_norm(_gradients(parameters), max_norm, norm_type, 1e-6, error_if_nonfinite)


def clip_grad_value_(parameters: Tensor | Iterable[Tensor], clip_value: float) -> None:
    """Keeps each element of the gradients within `clip_value` of zero."""
    with GradMode(False):
        for gradient in _gradients(parameters):
            ops.clip_(gradient, -clip_value, clip_value)
