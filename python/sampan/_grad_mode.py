from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from sampan._generated.ops import exchange_grad_enabled

__all__ = ["enable_grad", "no_grad", "set_grad_enabled"]

Function = TypeVar("Function", bound=Callable[..., Any])


class GradMode:
    """Turns the recording of gradients on or off, in a `with` block or as a decorator."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._before: list[bool] = []

    def __enter__(self) -> None:
        self._before.append(exchange_grad_enabled(self._enabled))

    def __exit__(self, *_: object) -> None:
        exchange_grad_enabled(self._before.pop())

    def __call__(self, function: Function) -> Function:
        @wraps(function)
        def in_mode(*args: Any, **kwargs: Any) -> Any:
            with GradMode(self._enabled):
                return function(*args, **kwargs)

        return cast(Function, in_mode)


def no_grad(func: Callable[..., Any] | None = None) -> Any:
    """Stops recording gradients, in a `with` block or in the function that it decorates."""
    return GradMode(False) if func is None else GradMode(False)(func)


def enable_grad(func: Callable[..., Any] | None = None) -> Any:
    """Records gradients again, in a `with` block or in the function that it decorates."""
    return GradMode(True) if func is None else GradMode(True)(func)


class set_grad_enabled(GradMode):
    """Turns the recording of gradients on or off at once. A `with` block undoes it at its end."""

    def __init__(self, mode: bool) -> None:
        super().__init__(mode)
        super().__enter__()

    def __enter__(self) -> None:
        pass

    def __call__(self, function: Function) -> Function:
        self.__exit__()
        return super().__call__(function)
