"""A tensor's elements, in the form in which the page draws them."""

import math
import os
import weakref
from collections import deque
from collections.abc import Sequence
from typing import Any

from sampan._generated import ops
from sampan._notebook.variables import size_in_bytes
from sampan._tensor import Tensor

#: These two are those of web/src/kernel/picture.ts.
WHOLE, WINDOW = 4096, 32
_MAX_AXES = 64
_EXACT = 2**53
#: The bits of precision of each narrow dtype, and the decimal digits that always survive in it.
_PRECISION = {"bfloat16": (8, 2), "float16": (11, 3), "float32": (24, 6), "complex64": (24, 6)}
#: The most elements that a search for the range copies at a time.
_PIECE = 2**20
_MAX_KEPT, _MAX_KEPT_BYTES, _MAX_SOURCES = 8, 2**24, 256

Element = bool | int | float | str


def _shortest(number: float, dtype: str) -> float:
    """The number of fewest digits that stands for the same value in `dtype`."""
    if dtype not in _PRECISION or not math.isfinite(number):
        return number
    bits, fewest = _PRECISION[dtype]
    fraction, exponent = math.frexp(number)
    # The neighbour below a power of two is twice as near.
    slack = math.ldexp(0.25 if abs(fraction) == 0.5 else 0.5, exponent - bits)
    for digits in range(fewest, 10):
        if abs((rounded := float(f"{number:.{digits}g}")) - number) < slack:
            return rounded
    return number


def _element(number: complex, dtype: str) -> Element:
    if isinstance(number, int):
        return number if abs(number) < _EXACT else str(number)
    if isinstance(number, float):
        return _shortest(number, dtype) if math.isfinite(number) else str(number)
    return str(complex(_shortest(number.real, dtype), _shortest(number.imag, dtype))).strip("()")


def flat_values(tensor: Tensor) -> list[Any]:
    return [] if 0 in ops.shape_of(tensor) else ops.flatten(ops.detach(tensor)).tolist()


def _elements(tensor: Tensor) -> list[Element]:
    dtype = tensor.dtype.value
    return [_element(number, dtype) for number in flat_values(tensor)]


def finite_extremes(x: Tensor) -> list[float]:
    """The least and the greatest finite element, or nothing. Complex ones count by their size."""
    shape = ops.shape_of(x)
    if 0 in shape:
        return []
    if not x.is_complex():
        ends = [float(ops.min(x)), float(ops.max(x))]
        if all(map(math.isfinite, ends)):
            return ends
    if math.prod(shape) > _PIECE:
        halves = ops.tensor_split(x, 2, shape.index(max(shape)))
        ends = [end for half in halves for end in finite_extremes(half)]
        return ends and [min(ends), max(ends)]
    x = ops.abs(x) if x.is_complex() else x
    return finite_extremes(ops.masked_select(x, ops.isfinite(x)))


def _range(tensor: Tensor) -> list[float]:
    # An expanded tensor may have far more elements than there is time to visit.
    distinct = tuple(slice(None if stride else 1) for stride in tensor.strides)
    ends = finite_extremes(ops.index(ops.detach(tensor), distinct))
    return [_shortest(end, tensor.dtype.value) for end in ends] or [0, 0]


def _window(tensor: Tensor, start: Sequence[int]) -> list[Element]:
    key = (*start[:-2], *(slice(first, first + WINDOW) for first in start[-2:]))
    return _elements(ops.index(ops.detach(tensor), key))


def grid_of(tensor: Tensor) -> dict[str, object]:
    shape = ops.shape_of(tensor)
    if len(shape) > _MAX_AXES:
        raise ValueError(f"a grid has at most {_MAX_AXES} axes")
    is_whole = math.prod(shape) <= WHOLE
    values = _elements(tensor) if is_whole else _window(tensor, [0] * len(shape))
    return {"shape": shape, "dtype": tensor.dtype.value, "range": _range(tensor), "values": values}


def _stamp(x: Tensor) -> object:
    return ops.shape_of(x), x.strides, x.dtype, ops.data_ptr(x), x.inplace_version


class Windows:
    """The tensors that were too large to travel whole, through which the page can move."""

    def __init__(self) -> None:
        self._sources: dict[str, tuple[weakref.ref[Tensor], object]] = {}
        self._kept: deque[Tensor] = deque(maxlen=_MAX_KEPT)
        self._huge: Tensor | None = None

    def hold(self, tensor: Tensor) -> str:
        if size_in_bytes(tensor) <= _MAX_KEPT_BYTES:
            self._kept.append(tensor := ops.detach(tensor))
        else:
            self._huge = tensor
        # Saved notebooks keep their sources, which must mean nothing to a later kernel.
        source = os.urandom(8).hex()
        self._sources[source] = weakref.ref(tensor), _stamp(tensor)
        if len(self._sources) > _MAX_SOURCES:
            del self._sources[next(iter(self._sources))]
        return source

    def make_room(self) -> None:
        """From now on, a huge tensor lives only for as long as the learner holds it."""
        self._huge = None

    def window(self, source: str, start: Sequence[int]) -> list[Element] | None:
        held, stamp = self._sources.get(source, (lambda: None, None))
        if (tensor := held()) is None or _stamp(tensor) != stamp:
            return None
        shape = ops.shape_of(tensor)
        inside = [0 <= first < size for first, size in zip(start, shape, strict=False)]
        if len(start) != len(shape) or not all(inside):
            raise ValueError(f"window: {start} is no position in the shape {shape}")
        return _window(tensor, start)
