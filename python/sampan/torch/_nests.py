"""Values within tuples, lists and dicts. Unlike Paddle, PyTorch takes a dict in its own order."""

from collections.abc import Callable, Iterable
from typing import Any


def leaves(nest: Any) -> list[Any]:
    if not isinstance(nest, (tuple, list, dict)):
        return [nest]
    return [x for part in (nest.values() if isinstance(nest, dict) else nest) for x in leaves(part)]


def mapped(change: Callable[[Any], Any], nest: Any) -> Any:
    if isinstance(nest, dict):
        return {key: mapped(change, part) for key, part in nest.items()}
    if not isinstance(nest, (tuple, list)):
        return change(nest)
    parts = [mapped(change, part) for part in nest]
    return nest._make(parts) if hasattr(nest, "_make") else type(nest)(parts)


def filled(nest: Any, values: Iterable[Any]) -> Any:
    """A nest like this one, with `values` as its leaves."""
    unused = iter(values)
    return mapped(lambda _: next(unused), nest)
