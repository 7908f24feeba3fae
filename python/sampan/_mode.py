"""The switches of Paddle that have only one position in Sampan."""

from sampan._missing import no_static_graphs
from sampan._place import check_place

__all__ = ["disable_signal_handler", "disable_static", "enable_static", "in_dynamic_mode"]


def in_dynamic_mode() -> bool:
    """Whether ops run as they are called, which they always do."""
    return True


def disable_static(place: object = None) -> None:
    """Makes ops run as they are called."""
    check_place(place)


def enable_static() -> None:
    raise no_static_graphs("enable_static")


def disable_signal_handler() -> None:
    """Leaves signals to Python, as Sampan does from the start."""
