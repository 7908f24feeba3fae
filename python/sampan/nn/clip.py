"""Limits on gradients, which an optimizer takes as `grad_clip`."""

from collections.abc import Iterable

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import setting_of

__all__ = ["ClipGradByGlobalNorm", "ClipGradByNorm", "ClipGradByValue"]

Pairs = list[tuple[Tensor, Tensor]]


class ClipGradBase:
    """Maps pairs of a parameter and its gradient to new pairs. It spares those whose parameter has
    `need_clip` off."""

    def __call__(self, params_grads: Iterable[tuple[Tensor, Tensor | None]]) -> Pairs:
        with GradMode(False):
            return self._dygraph_clip([(p, g) for p, g in params_grads if g is not None])

    def _dygraph_clip(self, params_grads: Pairs) -> Pairs:
        return [(p, self._clip(g) if _needs_clip(p) else g) for p, g in params_grads]

    def _clip(self, gradient: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define _dygraph_clip")


GradientClipBase = ClipGradBase


def _needs_clip(parameter: Tensor) -> bool:
    return bool(setting_of(parameter, "need_clip", True))


class ClipGradByValue(ClipGradBase):
    """Keeps each element from `min` to `max`. By default `min` is `-max`."""

    def __init__(self, max: float, min: float | None = None) -> None:
        if min is None and not max > 0:
            raise AssertionError(f"ClipGradByValue: max must be positive without min, got {max}")
        self.max, self.min = float(max), float(-max if min is None else min)

    def __str__(self) -> str:
        return f"Clip Gradient By Value, min = {self.min:f}, max={self.max:f}"

    def _clip(self, gradient: Tensor) -> Tensor:
        return ops.clip(gradient, self.min, self.max)


class ClipGradByNorm(ClipGradBase):
    """Scales each gradient down to a length of at most `clip_norm`."""

    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = float(clip_norm)

    def __str__(self) -> str:
        return f"Gradient Clip By Norm, clip_norm={self.clip_norm:f}"

    def _clip(self, gradient: Tensor) -> Tensor:
        copy = ops.clone(gradient)
        ops.limit_norm([copy], self.clip_norm)
        return copy


class ClipGradByGlobalNorm(ClipGradBase):
    """Scales all gradients alike, in place, down to a joint length of at most `clip_norm`."""

    def __init__(
        self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False
    ) -> None:
        self.clip_norm = float(clip_norm)
        self.group_name, self.auto_skip_clip = group_name, auto_skip_clip

    def __str__(self) -> str:
        return f"Gradient Clip By GlobalNorm, global_norm={self.clip_norm:f}"

    def _dygraph_clip(self, params_grads: Pairs) -> Pairs:
        ops.limit_norm([g for p, g in params_grads if _needs_clip(p)], self.clip_norm)
        return params_grads
