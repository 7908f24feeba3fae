"""Assertions about tensors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sampan._bridge.arrays import is_numpy
from sampan.torch._lifting import FUNCTIONS
from sampan.torch._tensor import Tensor
from sampan.torch._types import DTYPES

__all__ = ["assert_close"]

#: The relative and absolute tolerance of each dtype. Integers and bools must be equal.
_TOLERANCES = {
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    **dict.fromkeys(("float32", "complex64"), (1.3e-6, 1e-5)),
    **dict.fromkeys(("float64", "complex128"), (1e-7, 1e-7)),
}
_NUMBERS = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}


def _is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str)


def _pairs(actual: Any, expected: Any, path: str) -> Iterator[tuple[Any, Any, str]]:
    """The corresponding leaves of two nested containers, and where they lie."""
    keys: Any
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        if (keys := actual.keys()) != expected.keys():
            raise AssertionError(f"The keys{path} differ: {list(actual)} and {list(expected)}.")
    elif _is_sequence(actual) and _is_sequence(expected):
        if len(keys := range(len(actual))) != len(expected):
            raise AssertionError(f"The lengths{path} differ: {len(actual)} and {len(expected)}.")
    else:
        yield actual, expected, path
        return
    for key in keys:
        yield from _pairs(actual[key], expected[key], f"{path or ' at '}[{key!r}]")


def _is_number(value: Any) -> bool:
    return type(value) in _NUMBERS or (is_numpy(value) and type(value).__name__ != "ndarray")


def _as_tensors(actual: Any, expected: Any, allow_subclasses: bool) -> list[Any]:
    pair = (actual, expected)
    if all(map(_is_number, pair)):
        numbers = [x.item() if is_numpy(x) else x for x in pair]
        return [FUNCTIONS["tensor"](x, dtype=DTYPES[_NUMBERS[type(x)]]) for x in numbers]
    is_related = isinstance(actual, type(expected)) or isinstance(expected, type(actual))
    is_allowed = is_related if allow_subclasses else type(actual) is type(expected)
    if not is_allowed or not (isinstance(actual, Tensor) or is_numpy(actual)):
        got = " and ".join(type(x).__name__ for x in pair)
        raise TypeError(f"assert_close: give two tensors, arrays or numbers, got {got}")
    return [
        FUNCTIONS["detach"](x) if isinstance(x, Tensor) else FUNCTIONS["tensor"](x) for x in pair
    ]


def _difference(x: Any, y: Any, rtol: Any, atol: Any, equal_nan: bool) -> str | None:
    if rtol is None:
        rtol, atol = map(max, *(_TOLERANCES.get(z.dtype, (0, 0)) for z in (x, y)))
    common = FUNCTIONS["promote_types"](x.dtype, y.dtype)
    x, y = x.cpu().to(common), y.cpu().to(common)
    is_exact = rtol == atol == 0 and common not in _TOLERANCES
    is_far = x != y if is_exact else ~x.isclose(y, rtol, atol, equal_nan)
    if not is_far.any():
        return None
    wide = DTYPES["complex128" if common.is_complex else "float64"]
    worst = (x.to(wide) - y.to(wide)).abs().where(is_far, -1).argmax()
    index = tuple(map(int, FUNCTIONS["unravel_index"](worst, x.shape)))
    return (
        f"{int(is_far.sum())} of {x.numel()} elements are not close with rtol={rtol} and "
        f"atol={atol}. The furthest, at {index}, is {x[index].item()} and not {y[index].item()}."
    )


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises AssertionError unless `|actual - expected| <= atol + rtol * |expected|` throughout.

    Both may be tensors, arrays or numbers, or sequences or mappings of those.
    """
    if (rtol is None) != (atol is None):
        raise ValueError("assert_close: give both rtol and atol, or neither")
    checks = {"shape": True, "layout": check_layout, "device": check_device, "dtype": check_dtype}
    for one, other, path in _pairs(actual, expected, ""):
        if one is None and other is None:
            continue
        x, y = _as_tensors(one, other, allow_subclasses)
        found = [
            (name, getattr(x, name), getattr(y, name))
            for name, is_checked in checks.items()
            if is_checked
        ] + [("stride", x.stride(), y.stride())] * check_stride
        unequal = (f"The {name}s differ: {a} and {b}." for name, a, b in found if a != b)
        if problem := next(unequal, None) or _difference(x, y, rtol, atol, equal_nan):
            problem += f" This is the item{path}." if path else ""
            raise AssertionError(msg(problem) if callable(msg) else problem if msg is None else msg)
