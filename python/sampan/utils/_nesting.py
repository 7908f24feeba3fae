"""Tensors within lists, tuples and dicts, as the states of recurrent cells are."""

from collections.abc import Callable
from typing import Any

__all__ = ["flatten", "map_structure"]


def flatten(nest: Any) -> list[Any]:
    """The leaves, in order. Those of a dict go by its sorted keys."""
    if isinstance(nest, dict):
        nest = [nest[key] for key in sorted(nest)]
    if isinstance(nest, list | tuple):
        return [leaf for item in nest for leaf in flatten(item)]
    return [nest]


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """The first nest, with `func` of the matching leaves of all in place of each leaf."""
    first = structure[0]
    if isinstance(first, dict):
        return {key: map_structure(func, *(nest[key] for nest in structure)) for key in first}
    if not isinstance(first, list | tuple):
        return func(*structure)
    items = [map_structure(func, *parts) for parts in zip(*structure, strict=True)]
    return type(first)(*items) if hasattr(first, "_fields") else type(first)(items)
