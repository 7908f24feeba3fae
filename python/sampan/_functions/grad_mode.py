from collections import defaultdict
from collections.abc import Callable, Generator
from functools import wraps
from inspect import isgeneratorfunction
from threading import get_ident
from typing import Any, TypeVar, cast

from sampan._generated.ops import exchange_grad_enabled

__all__ = ["enable_grad", "no_grad", "set_grad_enabled"]

Function = TypeVar("Function", bound=Callable[..., Any])


class GradMode:
    """Turns the recording of gradients on or off, in a `with` block or as a decorator."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        #: The modes to go back to, for each thread that is in a block.
        self._before: defaultdict[int, list[bool]] = defaultdict(list)

    def __enter__(self) -> None:
        self._before[get_ident()].append(exchange_grad_enabled(self._enabled))

    def __exit__(self, *_: object) -> None:
        exchange_grad_enabled(self._before[get_ident()].pop())

    def __call__(self, function: Function) -> Function:
        @wraps(function)
        def in_mode(*args: Any, **kwargs: Any) -> Any:
            with GradMode(self._enabled):
                return function(*args, **kwargs)

        @wraps(function)
        def steps_in_mode(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            generator = function(*args, **kwargs)
            resume, sent = generator.send, None
            while True:
                try:
                    with GradMode(self._enabled):
                        item = resume(sent)
                except StopIteration as end:
                    return end.value
                try:
                    resume, sent = generator.send, (yield item)
                except BaseException as error:
                    resume, sent = generator.throw, error

        return cast(Function, steps_in_mode if isgeneratorfunction(function) else in_mode)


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
