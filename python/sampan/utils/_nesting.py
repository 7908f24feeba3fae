"""Tensors within sequences and dicts, as the states of recurrent cells are."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any


def is_sequence(seq: object) -> bool:
    """Whether `seq` holds other values: it is a dict, or a sequence but not a string."""
    return isinstance(seq, (dict, Sequence)) and not isinstance(seq, str)


def to_sequence(nest: Any) -> Any:
    """`nest`, in a list if it is a leaf."""
    return nest if is_sequence(nest) else [nest]


def _children(nest: Any) -> Any:
    return [nest[key] for key in sorted(nest)] if isinstance(nest, dict) else nest


def flatten(nest: Any) -> list[Any]:
    """The leaves, in order. Those of a dict go by its sorted keys."""
    if not is_sequence(nest):
        return [nest]
    return [leaf for child in _children(nest) for leaf in flatten(child)]


def _filled(nest: Any, leaves: Iterator[Any]) -> Any:
    if not is_sequence(nest):
        return next(leaves)
    children = [_filled(child, leaves) for child in _children(nest)]
    if isinstance(nest, dict):
        by_key = dict(zip(sorted(nest), children, strict=True))
        return type(nest)((key, by_key[key]) for key in nest)
    return type(nest)(*children) if hasattr(nest, "_fields") else type(nest)(children)


def pack_sequence_as(structure: Any, flat_sequence: Any) -> Any:
    """Undoes `flatten`: a nest like `structure`, with these leaves."""
    if not is_sequence(flat_sequence):
        raise TypeError(f"pack_sequence_as: give a sequence, got {type(flat_sequence).__name__}")
    if (wanted := len(flatten(structure))) != len(flat_sequence):
        raise ValueError(
            f"pack_sequence_as: the structure has {wanted} leaves, got {len(flat_sequence)}"
        )
    leaves = flat_sequence.values() if isinstance(flat_sequence, dict) else flat_sequence
    return _filled(structure, iter(leaves))


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """The first nest, with `func` of the matching leaves of all in place of each leaf."""
    flat = [flatten(nest) for nest in structure]
    counts = [len(leaves) for leaves in flat]
    if len(set(counts)) != 1:
        raise ValueError(f"map_structure: give nests with equal numbers of leaves, got {counts}")
    return _filled(structure[0], iter([func(*leaves) for leaves in zip(*flat, strict=True)]))


def assert_same_structure(
    nest1: Any, nest2: Any, check_types: bool = True, skip_if: Callable[[Any], bool] | None = None
) -> None:
    """Raises unless the two are nested alike. `check_types` also compares classes and keys."""
    if skip_if is not None and (skip_if(nest1) or skip_if(nest2)):
        return
    if not is_sequence(nest1) and not is_sequence(nest2):
        return

    def differ(how: str) -> str:
        return f"assert_same_structure: {nest1!r} and {nest2!r} differ in their {how}"

    if is_sequence(nest1) != is_sequence(nest2) or len(nest1) != len(nest2):
        raise ValueError(differ("nesting"))
    if check_types and type(nest1) is not type(nest2):
        raise TypeError(differ("types"))
    if check_types and isinstance(nest1, dict) and nest1.keys() != nest2.keys():
        raise ValueError(differ("keys"))
    for children in zip(_children(nest1), _children(nest2), strict=True):
        assert_same_structure(children[0], children[1], check_types, skip_if)
