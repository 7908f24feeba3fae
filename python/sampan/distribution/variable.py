"""The domains and codomains of transforms."""

from collections.abc import Sequence

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution import constraint
from sampan.distribution.constraint import Constraint


class Variable:
    """Values that meet `constraint`, each of which takes up the last `event_rank` axes."""

    def __init__(
        self, is_discrete: bool = False, event_rank: int = 0, constraint: Constraint | None = None
    ) -> None:
        self.is_discrete, self.event_rank, self._constraint = is_discrete, event_rank, constraint

    def constraint(self, value: Tensor) -> Tensor:
        """Which of the values meet the constraint."""
        if self._constraint is None:
            raise NotImplementedError("Variable: it was given no constraint")
        return self._constraint(value)


class Real(Variable):
    def __init__(self, event_rank: int = 0) -> None:
        super().__init__(False, event_rank, constraint.real)


class Positive(Variable):
    def __init__(self, event_rank: int = 0) -> None:
        super().__init__(False, event_rank, constraint.positive)


class Independent(Variable):
    """`base`, with `reinterpreted_batch_rank` more axes in each event."""

    def __init__(self, base: Variable, reinterpreted_batch_rank: int) -> None:
        super().__init__(base.is_discrete, base.event_rank + reinterpreted_batch_rank)
        self._base, self._axes = base, [*range(-reinterpreted_batch_rank, 0)]

    def constraint(self, value: Tensor) -> Tensor:
        met = self._base.constraint(value)
        return ops.all(met, self._axes) if self._axes else met


class Stack(Variable):
    """One of `vars` for each slice along `axis`."""

    def __init__(self, vars: Sequence[Variable], axis: int = 0) -> None:
        rank = max(v.event_rank for v in vars)
        is_inside_event = -rank <= axis < 0
        super().__init__(any(v.is_discrete for v in vars), rank + is_inside_event)
        self._vars, self._axis = vars, axis

    def constraint(self, value: Tensor) -> Tensor:
        pairs = zip(self._vars, ops.unstack(value, self._axis), strict=True)
        return ops.stack([v.constraint(part) for v, part in pairs], self._axis % value.ndim)


real, positive = Real(), Positive()
