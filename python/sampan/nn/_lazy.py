"""Parameters that have no elements until they are loaded or initialized."""

from collections.abc import Callable
from contextvars import ContextVar

from sampan._generated import ops
from sampan._tensor import Tensor

_depth = ContextVar("lazy_guards", default=0)


class LazyGuard:
    """A block in which new parameters neither draw nor hold their elements.

    Using one is an error until `set_state_dict`, `set_value` or its `initialize` has filled it.
    """

    def __enter__(self) -> None:
        _depth.set(_depth.get() + 1)

    def __exit__(self, *exception: object) -> None:
        _depth.set(_depth.get() - 1)


def is_lazy() -> bool:
    return _depth.get() > 0


def pending_steps(tensor: Tensor) -> list[Callable[[Tensor], None]]:
    """What `initialize` will do to the tensor."""
    steps: list[Callable[[Tensor], None]] = vars(tensor).setdefault("_pending_steps", [])
    return steps


def do_or_defer(step: Callable[[Tensor], None], tensor: Tensor) -> None:
    """Runs a step of initialization, unless the tensor is yet to get its elements."""
    if is_lazy() and ops.is_blank(tensor):
        pending_steps(tensor).append(step)
    else:
        step(tensor)
