"""Finds the sizes at which a comparison in the user's code comes out the other way.

While an export tries sizes, each open one is a number that remembers how it was computed. So
`if 2 * len(x) == config["rows"]` tells at which size its other branch can be tried.
"""

import builtins
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress, repeat
from typing import Any, NamedTuple

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.size import Size

_CANDIDATES = range(1, (1 << 16) + 1)
#: A loop that counts up to a size makes a comparison in each turn.
_MOST_COMPARISONS = 1000


class _Size(NamedTuple):
    number: int


class _Term(NamedTuple):
    """Each operand is a `_Term`, a `_Size` or a plain number."""

    function: Callable[[Any, Any], Any]
    left: Any
    right: Any


class Watcher:
    def __init__(self, tensor_type: type) -> None:
        self._tensor_types: Any = Tensor, tensor_type
        #: The open sizes that the run at hand has read, by their numbers.
        self._sizes: dict[int, int] = {}
        #: What each comparison gave first, and at which sizes. None once that has differed.
        self._seen: dict[_Term, tuple[bool, dict[int, int]] | None] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """For one run of the program."""
        self._sizes = {}
        shape_of, length, size = ops.shape_of, builtins.len, vars(Tensor)["size"]

        def watched_shape(x: Tensor) -> list[int]:
            shape = shape_of(x)
            for axis, number in enumerate(ops.open_axes(x)):
                if number >= 0:
                    self._sizes[number] = shape[axis]
                    shape[axis] = _watched(shape[axis], _Size(number), self)
            return shape

        # `len` turns whatever `__len__` gives into a plain int.
        def watched_length(x: Any) -> int:
            return x.__len__() if isinstance(x, self._tensor_types) else length(x)

        def watched_size(x: Tensor) -> Any:
            count = math.prod(watched_shape(x))
            return count if isinstance(count, _Watched) else size.fget(x)

        def fill_shape(shape: Size, sizes: Iterable[Any] = ()) -> None:
            shape.extend(n if isinstance(n, _WatchedInt) else operator.index(n) for n in sizes)

        with ExitStack() as stack:
            for owner, name, replacement in [
                (ops, "shape_of", watched_shape),
                (builtins, "len", watched_length),
                (Size, "__init__", fill_shape),
                (Tensor, "size", property(watched_size)),
            ]:
                stack.callback(setattr, owner, name, vars(owner)[name])
                setattr(owner, name, replacement)
            yield

    def note(self, comparison: _Term, outcome: bool) -> None:
        first = self._seen.get(comparison)
        if first and first[0] != outcome:
            self._seen[comparison] = None
        elif comparison not in self._seen and len(self._seen) < _MOST_COMPARISONS:
            self._seen[comparison] = outcome, self._sizes

    def untried(self) -> list[tuple[int, int]] | None:
        """Sizes by their numbers, at which a comparison has an outcome that it has not had yet."""
        for comparison, first in self._seen.items():
            if first is None:
                continue
            self._seen[comparison] = None
            outcome, sizes = first
            for number in sizes:
                with suppress(ArithmeticError, TypeError):
                    outcomes = _values(comparison, sizes, number)
                    for size in compress(_CANDIDATES, map(outcome.__ne__, outcomes)):
                        return list({**sizes, number: size}.items())
        return None


def _values(term: Any, sizes: dict[int, int], varied: int) -> Iterable[Any]:
    """Its value for each candidate of the `varied` size."""
    if isinstance(term, _Term):
        return map(term.function, *(_values(each, sizes, varied) for each in term[1:]))
    if isinstance(term, _Size):
        return _CANDIDATES if term.number == varied else repeat(sizes.get(term.number, 1))
    return repeat(term)


class _Watched:
    term: _Term | _Size
    watcher: Watcher
    plain: float

    def __bool__(self) -> bool:
        return bool(operator.ne(self, 0))

    def __hash__(self) -> int:
        return hash(self.plain)

    def __neg__(self) -> Any:
        return operator.sub(0, self)


class _WatchedInt(_Watched, int):
    pass


class _WatchedFloat(_Watched, float):
    pass


def _watched(value: Any, term: _Term | _Size, watcher: Watcher) -> Any:
    if not isinstance(value, (int, float)):
        return value
    number: Any = (_WatchedInt if isinstance(value, int) else _WatchedFloat)(value)
    number.term, number.watcher, number.plain = term, watcher, value
    return number


def _method(function: Callable[[Any, Any], Any], step: int) -> Callable[[_Watched, Any], Any]:
    """A `step` of -1 swaps the operands."""

    def method(self: _Watched, other: Any) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        operands = (self, other)[::step]
        value = function(*(getattr(each, "plain", each) for each in operands))
        term = _Term(function, *(getattr(each, "term", each) for each in operands))
        if isinstance(value, bool):
            self.watcher.note(term, value)
            return value
        return _watched(value, term, self.watcher)

    return method


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(_Watched, f"__{_name}__", _method(getattr(operator, _name), 1))
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "rshift"):
    setattr(_Watched, f"__{_name}__", _method(getattr(operator, f"__{_name}__"), 1))
    setattr(_Watched, f"__r{_name}__", _method(getattr(operator, f"__{_name}__"), -1))
