"""Paddle compiles functions to static graphs here. Sampan runs them as they are written."""

import os
from collections.abc import Callable
from typing import Any, NoReturn

from sampan._models import reading
from sampan._models.layer import TranslatedLayer
from sampan._modules.missing import no_export

__all__ = [
    "TranslatedLayer",
    "enable_to_static",
    "ignore_module",
    "load",
    "not_to_static",
    "save",
    "to_static",
]


def to_static(
    function: Callable[..., Any] | None = None,
    input_spec: object = None,
    build_strategy: object = None,
    backend: str | None = "CINN",
    **kwargs: object,
) -> Any:
    """The function or layer itself. The other arguments only guide a compiler."""
    if function is not None and not callable(function):
        raise TypeError(f"to_static: expected a function or a layer, got {type(function).__name__}")
    if kwargs.get("property"):
        raise no_export("to_static(property=True)")
    return to_static if function is None else function


def not_to_static(func: Callable[..., Any] | None = None) -> Any:
    """The function itself."""
    return not_to_static if func is None else func


def enable_to_static(enable_to_static_bool: bool) -> None:
    """Either way, functions run as they are written."""


def ignore_module(modules: list[object]) -> None:
    """No module is compiled, so there is none to exempt."""


def save(*args: object, **kwargs: object) -> NoReturn:
    raise no_export("jit.save")


def load(path: str | os.PathLike[str]) -> TranslatedLayer:
    """The model that `save` wrote under this prefix, in Sampan or in Paddle 3, as a layer."""
    return reading.load_prefix(path)
