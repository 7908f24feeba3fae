"""The members of `Tensor` that reach into its node of the autograd graph."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sampan._generated import ops
from sampan._tensor.collector import add_hook

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor


@dataclass
class HookRemover:
    tensor: Tensor
    number: int

    def remove(self) -> bool:
        """Removes the hook, and tells whether it was still there."""
        return ops.remove_hook(self.tensor, self.number)


@dataclass(frozen=True)
class GradNode:
    op: str

    def name(self) -> str:
        return f"{self.op.title().replace('_', '')}GradNode"


class Hooks:
    def register_hook(self: Any, hook: Callable[[Tensor], Tensor | None]) -> HookRemover:
        """Calls `hook` with the gradient in each backward pass. A tensor returned replaces it."""
        return HookRemover(self, add_hook(self, hook))

    @property
    def grad_fn(self: Any) -> GradNode | None:
        """The recorded op that made this tensor."""
        return None if self.is_leaf else GradNode(ops.grad_fn_name(self))
