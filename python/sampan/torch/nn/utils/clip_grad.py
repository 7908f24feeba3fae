"""Limits on the size of gradients."""

from collections.abc import Iterable
from typing import Any

from sampan._generated import ops
from sampan.nn.utils import _clip
from sampan.torch._lifting import lift
from sampan.torch._tensor import Tensor

__all__ = ["clip_grad_norm_", "clip_grad_value_", "get_total_norm"]

Tensors = Tensor | Iterable[Tensor]


def _listed(tensors: Tensors) -> list[Any]:
    return [tensors] if isinstance(tensors, Tensor) else [*tensors]


def clip_grad_norm_(
    parameters: Tensors,
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Any:
    """Scales the gradients down to a joint norm of at most `max_norm`, and gives the norm they had.

    `foreach` chooses between two ways to one result.
    """
    limit = float(max_norm), float(norm_type), error_if_nonfinite
    return lift(_clip.clip_grad_norm_)(_listed(parameters), *limit)


def clip_grad_value_(parameters: Tensors, clip_value: float, foreach: bool | None = None) -> None:
    """Keeps each element of the gradients within `clip_value` of zero."""
    lift(_clip.clip_grad_value_)(_listed(parameters), float(clip_value))


def get_total_norm(
    tensors: Tensors,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Any:
    """The norm of all the elements of `tensors`."""
    copies = [x.detach().clone() for x in _listed(tensors)]
    return lift(ops.limit_norm)(copies, 1.0, float(norm_type), 0, error_if_nonfinite)
