"""PyTorch compiles models here. Sampan runs them eagerly, as they are written."""

from collections.abc import Callable
from typing import Any


def compile(
    model: Callable[..., Any] | None = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: object = None,
    mode: str | None = None,
    options: dict[str, object] | None = None,
    disable: bool = False,
) -> Any:
    """The model or function itself, which runs eagerly. The options only guide a compiler."""
    if callable(backend):
        raise NotImplementedError("compile: Sampan makes no graph to give to a backend function")
    if model is not None and not callable(model):
        raise TypeError(f"compile: expected a module or a function, got {type(model).__name__}")
    return compile if model is None else model


def disable(fn: Callable[..., Any] | None = None, recursive: bool = True) -> Any:
    """The function itself."""
    return disable if fn is None else fn


def is_compiling() -> bool:
    return False
