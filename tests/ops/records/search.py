import numpy as np
from spec import FLOATS, REALS, Case, Data, Record, X, inf, ints, nan

SORTED = Data([-2, 0, 0, 1])


def numpy(op):
    return lambda x, y: getattr(np, op)(x.numpy(), y.numpy())


RECORDS = [
    Record(
        "searchsorted",
        [
            Case(SORTED, Data([[0, 1], [-3, 2]])),
            Case(SORTED, Data(0), True, True),
            Case(Data([[1, 3], [2, 4]]), Data([[3, 0, 2], [3, 4, 5]]), side="right"),
            Case(Data([3, 1, 2]), Data([2, 3]), sorter=ints([1, 2, 0])),
            Case(ints([1, 2]), Data([1.5, 2.5], "float32")),
            # Paddle puts -inf last.
            Case(SORTED, Data([nan, inf, -inf])).where(
                dtypes=FLOATS, reference=numpy("searchsorted")
            ),
        ],
        REALS,
        grad=None,
    ),
    Record("bucketize", [Case(X(2, 3), SORTED), Case(X(6), SORTED, True, True)], REALS, grad=None),
    Record(
        "isin",
        [
            Case(Data([[1, 2], [3, 4]]), Data([[4, 1, 1]])),
            Case(Data([1, 2]), Data([2]), True, True),
            Case(Data([nan, -0.0]), Data([nan, 0.0])).where(dtypes=FLOATS),
            Case(X(2), X(0)).where(reference=numpy("isin")),
        ],
        REALS,
        grad=None,
    ),
]
