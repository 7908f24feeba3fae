"""The switches of Paddle that have only one position in Sampan."""

from sampan._bridge.place import resolved
from sampan._generated import ops
from sampan._modules.missing import no_static_graphs

__all__ = ["disable_signal_handler", "disable_static", "enable_static", "in_dynamic_mode"]


def in_dynamic_mode() -> bool:
    """Whether ops run as they are called, which they always do."""
    return True


def disable_static(place: object = None) -> None:
    """Makes ops run as they are called, by default at `place`."""
    if place is not None:
        ops.set_default_place(resolved(place))


def enable_static() -> None:
    raise no_static_graphs("enable_static")


def disable_signal_handler() -> None:
    """Leaves signals to Python, as Sampan does from the start."""
