import numpy as np
from spec import Case, Record, X


def lengths(weight, axis=None, keepdims=False):
    others = tuple(a for a in range(weight.ndim) if axis is None or a != axis % weight.ndim)
    return np.sqrt(np.square(weight.numpy()).sum(others, keepdims=keepdims))


def rescaled(direction, wanted, axis=None):
    own = lengths(direction, axis, True)
    return direction.numpy() * wanted.numpy().reshape(own.shape) / own


RECORDS = [
    Record(
        "weight_lengths",
        [Case(X(2, 3, 4), axis) for axis in (0, 1, -1, None)],
        reference=lengths,
        grad="differences",
    ),
    Record(
        "weight_of_lengths",
        [Case(X(2, 3, 4), X(3), 1), Case(X(3), X(3), 0), Case(X(2, 3), X())],
        reference=rescaled,
        grad="differences",
    ),
]
