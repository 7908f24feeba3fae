"""Checks and notices that depend on Paddle's version."""

import inspect
import re
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

from sampan._bridge.dialect import PADDLE_VERSIONS
from sampan._generated import ops


class VisibleDeprecationWarning(UserWarning):
    """Python shows it by default, unlike a `DeprecationWarning`."""


def _current_version() -> str:
    return PADDLE_VERSIONS[ops.get_dialect()]


def _numbers(version: str) -> list[int]:
    numbers = [int(part) for part in version.split(".") if part.isdigit()]
    return numbers + [0] * (4 - len(numbers))


def require_version(min_version: str, max_version: str | None = None) -> None:
    """Raises unless `paddle.__version__` is within these bounds, which are included."""
    for bound in (min_version,) if max_version is None else (min_version, max_version):
        if not isinstance(bound, str):
            raise TypeError(f"require_version: a version must be a string, got {bound!r}")
        if not re.fullmatch(r"\d+(\.\d+){0,3}", bound):
            raise ValueError(f"require_version: a version must be like '2.3.0', got {bound!r}")
    current = _current_version()
    if not _numbers(min_version) <= _numbers(current) <= _numbers(max_version or current):
        wanted = f"{min_version} to {max_version}" if max_version else f"{min_version} or later"
        raise Exception(f"require_version: this needs Paddle {wanted}; Sampan follows {current}")


def deprecated(
    update_to: str = "", since: str = "", reason: str = "", level: int = 0
) -> Callable[[Any], Any]:
    """A decorator that adds a notice to a docstring. At `level` 1 calls warn, and at 2 they raise.

    There is no warning while `paddle.__version__` is below `since`.
    """
    if not all(isinstance(text, str) for text in (update_to, since, reason)):
        raise AssertionError("deprecated: update_to, since and reason must be strings")
    if level not in (0, 1, 2):
        raise AssertionError(f"deprecated: level must be 0, 1 or 2, got {level!r}")
    update_to, since, reason = update_to.strip(), since.strip(), reason.strip()

    def decorate(function: Any) -> Any:
        notice = f"{function.__module__}.{function.__name__} is deprecated"
        notice += f" since {since}." if since else "."
        notice += f" Use {update_to} instead." if update_to else ""
        notice += f" Reason: {reason}" if reason else ""
        if function.__doc__:
            function.__doc__ = f"Warning: {notice}\n\n{inspect.cleandoc(function.__doc__)}"

        @wraps(function)
        def with_notice(*args: Any, **kwargs: Any) -> Any:
            if level == 2:
                raise RuntimeError(notice)
            if _numbers(_current_version()) >= _numbers(since):
                warnings.warn(notice, VisibleDeprecationWarning, stacklevel=2)
            return function(*args, **kwargs)

        return with_notice if level else function

    return decorate
