import operator

import numpy as np
from spec import FLOATS, REALS, Case, Data, Record, X, inf, nan

SYMBOLS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less_than": operator.lt,
    "less_equal": operator.le,
    "greater_than": operator.gt,
    "greater_equal": operator.ge,
}


def comparison(op, symbol):
    def numpy(x, y):
        return symbol(x.numpy(), y if isinstance(y, int) else y.numpy())

    cases = [
        Case(Data([[1, 2, 3], [3, 2, 1]]), Data([2, 2, 1])),
        Case(X(5), 0.5).where(reference=symbol),
        Case(Data([nan, 1.0]), Data([nan, nan])).where(dtypes=FLOATS, reference=numpy),
        Case(Data([44, 255]), 300).where(dtypes=("uint8",), reference=numpy),
    ]
    return Record(op, cases, REALS, grad=None)


def closeness(op):
    def numpy(x, y):
        return np.asarray(getattr(np, op)(x.numpy(), y.numpy()))

    cases = [
        Case(Data([1, 1000, 1e-9]), Data([1, 1000.001, 0])),
        Case(Data([1, 2]), Data([2, 1]), 0.5, 0.0),
        Case(Data([1, 2]), Data([1.25, 2]), atol=0.25),
        *(Case(Data([nan, inf]), Data([nan, inf]), equal_nan=way) for way in (False, True)),
        # Paddle finds everything close to an infinity.
        Case(Data([inf, 1]), Data([-inf, inf])).where(reference=numpy),
    ]
    return Record(op, cases, grad=None)


RECORDS = [
    *(comparison(op, symbol) for op, symbol in SYMBOLS.items()),
    closeness("isclose"),
    closeness("allclose"),
    Record(
        "equal_all",
        [Case(Data([1, 1]), Data(other)) for other in ([1, 1], [1, 2], [1])],
        REALS,
        grad=None,
    ),
]
