"""The words in which the files in records/ describe an op's samples."""

from collections.abc import Callable
from dataclasses import dataclass

FLOATS = ("float32", "float64")
REALS = (*FLOATS, "int64")
INEXACT = (*FLOATS, "complex128")
NUMBERS = (*REALS, "complex128")
INTEGERS = ("int32", "int64")
nan, inf = float("nan"), float("inf")


class X:
    """A tensor of seeded random numbers, in the case's dtype unless it has one of its own.

    Floats are distinct multiples of 1/64 where the range has enough, and are never whole, so that
    every dtype holds them and none sits on a tie or a kink. Integers may repeat.
    """

    def __init__(self, *shape, low=-3, high=3, dtype=None):
        self.shape, self.low, self.high, self.dtype = shape, low, high, dtype


@dataclass
class Data:
    """A tensor with the given elements."""

    elements: object
    dtype: str | None = None


def positive(*shape):
    return X(*shape, low=1, high=5)


def mask(*shape):
    return X(*shape, dtype="bool")


def ints(elements):
    return Data(elements, "int64")


class Case:
    """One call. Its arguments are the op's, by position or by keyword."""

    def __init__(self, *args, **kwargs):
        self.args, self.kwargs, self.overrides = args, kwargs, {}

    def where(self, **overrides):
        """Changes fields of the record for this case alone."""
        self.overrides = overrides
        return self


@dataclass
class Record:
    op: str
    cases: list[Case]
    dtypes: tuple[str, ...] = FLOATS
    #: Gives the expected result from Paddle's tensors, where Paddle's op of this name cannot: it is
    #: missing, spelled otherwise, or wrong. It may return NumPy arrays.
    reference: Callable | None = None
    #: What the gradients of float64 and complex128 cases are compared with: "paddle", "differences"
    #: (finite ones, also of the gradient), "both", or None for an op that has no gradient.
    grad: str | None = "both"
    #: Multiplies the tolerance of each dtype, for an op whose rounding errors grow.
    conditioning: float = 1
    #: Whether Paddle works partly in float32 on float64 inputs. That widens only the comparison
    #: with its numbers, and not that with finite differences.
    partly_float32: bool = False

    def __post_init__(self):
        if not 1 <= self.conditioning <= 10:
            raise ValueError(f"{self.op}: a conditioning above 10 would hide a wrong derivative")
