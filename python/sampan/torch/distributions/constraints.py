"""The sets in which parameters and values must lie."""

from collections.abc import Callable
from typing import Any

from sampan.torch._lifting import FUNCTIONS


class Constraint:
    """`check` tells for each event, which takes up `event_dim` axes, whether it is in the set."""

    is_discrete = False
    event_dim = 0

    def check(self, value: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define check")


class _Rule(Constraint):
    def __init__(
        self, text: str, test: Callable[[Any], Any], event_dim: int = 0, is_discrete: bool = False
    ) -> None:
        self._text, self._test = text, test
        self.event_dim, self.is_discrete = event_dim, is_discrete

    def check(self, value: Any) -> Any:
        return self._test(value)

    def __repr__(self) -> str:
        return self._text


def _shown(bound: Any) -> object:
    """Formatting a tensor takes long, and a rule is made for each value that is checked."""
    return bound if isinstance(bound, (int, float)) else "..."


def greater_than(lower_bound: Any) -> Constraint:
    return _Rule(f"GreaterThan(lower_bound={_shown(lower_bound)})", lambda x: x > lower_bound)


def greater_than_eq(lower_bound: Any) -> Constraint:
    return _Rule(f"GreaterThanEq(lower_bound={_shown(lower_bound)})", lambda x: x >= lower_bound)


def less_than(upper_bound: Any) -> Constraint:
    return _Rule(f"LessThan(upper_bound={_shown(upper_bound)})", lambda x: x < upper_bound)


def interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    text = f"Interval(lower_bound={_shown(lower_bound)}, upper_bound={_shown(upper_bound)})"
    return _Rule(text, lambda x: (x >= lower_bound) & (x <= upper_bound))


def integer_interval(lower_bound: Any, upper_bound: Any) -> Constraint:
    whole = interval(lower_bound, upper_bound)
    return _Rule(f"Integer{whole}", lambda x: (x % 1 == 0) & whole.check(x), is_discrete=True)


def independent(base_constraint: Constraint, reinterpreted_batch_ndims: int) -> Constraint:
    base, axes = base_constraint, reinterpreted_batch_ndims

    def test(x: Any) -> Any:
        return base.check(x).flatten(-axes).all(-1) if axes else base.check(x)

    text = f"IndependentConstraint({base}, {axes})"
    return _Rule(text, test, base.event_dim + axes, base.is_discrete)


def multinomial(upper_bound: int) -> Constraint:
    return _Rule("Multinomial()", lambda x: (x >= 0).all(-1) & (x.sum(-1) <= upper_bound), 1, True)


def _is_lower_cholesky(x: Any) -> Any:
    return (x.tril() == x).flatten(-2).all(-1) & (x.diagonal(0, -2, -1) > 0).all(-1)


real = _Rule("Real()", lambda x: ~FUNCTIONS["isnan"](x))
real_vector = independent(real, 1)
positive, nonnegative = greater_than(0.0), greater_than_eq(0.0)
unit_interval = interval(0.0, 1.0)
boolean = _Rule("Boolean()", lambda x: (x == 0) | (x == 1), is_discrete=True)
nonnegative_integer = _Rule(
    "IntegerGreaterThan(lower_bound=0)", lambda x: (x % 1 == 0) & (x >= 0), is_discrete=True
)
simplex = _Rule("Simplex()", lambda x: (x >= 0).all(-1) & ((x.sum(-1) - 1).abs() < 1e-6), 1)
one_hot = _Rule("OneHot()", lambda x: boolean.check(x).all(-1) & (x.sum(-1) == 1), 1, True)
symmetric = _Rule("Symmetric()", lambda x: x.isclose(x.mT, atol=1e-6).flatten(-2).all(-1), 2)
lower_cholesky = _Rule("LowerCholesky()", _is_lower_cholesky, 2)
