"""Tensors as PyTorch prints them."""

import math
from collections.abc import Iterator
from typing import Any

import sampan as paddle

_PROFILES: dict[str, dict[str, Any]] = {
    "default": {"precision": 4, "threshold": 1000, "edgeitems": 3, "linewidth": 80},
    "short": {"precision": 2, "threshold": 1000, "edgeitems": 2, "linewidth": 80},
    "full": {"precision": 4, "threshold": math.inf, "edgeitems": 3, "linewidth": 80},
}
_options: dict[str, Any] = _PROFILES["default"] | {"sci_mode": None}
_OPENING = "tensor("


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Sets how tensors are printed. Unless `sci_mode` is given, the values decide it again."""
    if edgeitems is not None and edgeitems < 1:
        raise ValueError(f"set_printoptions: edgeitems must be positive, got {edgeitems}")
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"set_printoptions: the profiles are {list(_PROFILES)}, got {profile!r}")
    given = zip(_PROFILES["default"], (precision, threshold, edgeitems, linewidth), strict=True)
    _options.update(_PROFILES.get(profile or "", {}), sci_mode=sci_mode)
    _options.update((name, value) for name, value in given if value is not None)


class _Column:
    """One notation and one width for some real numbers."""

    def __init__(self, numbers: list[Any]) -> None:
        self._spec = ""
        if isinstance(numbers[0], float):
            # Zeros, infinities and NaNs have no say in either.
            numbers = [x for x in numbers if x != 0 and math.isfinite(x)]
            self._spec = _notation([abs(x) for x in numbers])
        self.width = max((len(format(x, self._spec)) for x in numbers), default=1)

    def text(self, number: Any) -> str:
        return format(number, self._spec).rjust(self.width)


def _notation(sizes: list[float]) -> str:
    if not sizes:
        return "#.0f"
    low, high = min(sizes), max(sizes)
    is_wide = high / low > 1e3 or high > 1e8 or low < 1e-4
    if is_wide if _options["sci_mode"] is None else _options["sci_mode"]:
        return f".{_options['precision']}e"
    return "#.0f" if all(x.is_integer() for x in sizes) else f".{_options['precision']}f"


def _shown(x: paddle.Tensor, edge: int | None) -> Any:
    """The elements as nested lists, in which `...` stands for the middle of a long axis."""
    if edge is None or x.ndim == 0:
        return x.tolist()
    positions = range(len(x))
    kept = positions if len(x) <= 2 * edge else [*positions[:edge], ..., *positions[-edge:]]
    return [i if i is ... else _shown(x[i], edge) for i in kept]


def _leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list):
        for item in nested:
            yield from _leaves(item)
    elif nested is not ...:
        yield nested


def _elements(x: paddle.Tensor) -> str:
    nested = _shown(x, _options["edgeitems"] if x.size > _options["threshold"] else None)
    numbers = list(_leaves(nested))
    imag = _Column([z.imag for z in numbers]) if x.is_complex() else None
    real = _Column([z.real for z in numbers] if imag else numbers)
    cell_width = real.width + 2 + (imag.width + 1 if imag else 0)

    def cell(number: Any) -> str:
        if imag is None:
            return real.text(number)
        second = imag.text(number.imag).lstrip()
        return f"{real.text(number.real)}{'' if second[0] == '-' else '+'}{second}j"

    def block(items: Any, axes: int, indent: int) -> str:
        if items is ...:
            return "..." if axes else " ..."
        if axes == 0:
            return cell(items)
        parts = [block(item, axes - 1, indent + 1) for item in items]
        if axes == 1:
            fit = max(1, (_options["linewidth"] - indent) // cell_width)
            parts = [", ".join(parts[i : i + fit]) for i in range(0, len(parts), fit)]
        line_break = "," + "\n" * max(axes - 1, 1) + " " * (indent + 1)
        return f"[{line_break.join(parts)}]"

    return block(nested, x.ndim, len(_OPENING))


def to_string(x: paddle.Tensor, grad_fn: str | None) -> str:
    default = paddle.get_default_dtype()
    implied, notes = [default], []
    if x.is_cuda:
        notes.append(f"device={str(x.device)!r}")
    if x.size > 0:
        implied += ["int64", "bool", "complex128" if default == "float64" else "complex64"]
    elif x.ndim != 1:
        notes.append(f"size={tuple(x.shape)}")
    if x.dtype.value not in implied:
        notes.append(f"dtype=torch.{x.dtype.value}")
    if not x.stop_gradient:
        notes.append(f"grad_fn=<{grad_fn}>" if grad_fn else "requires_grad=True")

    text = _OPENING + (_elements(x.detach().cpu()) if x.size > 0 else "[]")
    # PyTorch takes the last line of the elements to be two characters longer than it is.
    column = len(text.rpartition("\n")[2]) + 2
    for note in notes:
        fits = column + 2 + len(note) <= _options["linewidth"]
        text += (", " if fits else ",\n" + " " * len(_OPENING)) + note
        column = (column + 2 if fits else len(_OPENING)) + len(note)
    return text + ")"
