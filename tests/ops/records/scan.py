import numpy as np
from spec import FLOATS, NUMBERS, REALS, Case, Data, Record, X, inf, mask, nan


def along_axes(**scalar):
    return [Case(X(2, 3)), Case(X(3, 2, 2), 0), Case(X()), Case(X(), 0).where(**scalar)]


def running_extreme(op):
    cases = [
        *along_axes(grad="differences"),
        Case(Data([2, 2, 1, 1, 3, 3]), -1, "int32").where(grad="paddle"),
        Case(Data([1, nan, 2, nan])).where(dtypes=FLOATS, grad=None),
    ]
    return Record(op, cases, REALS)


def integral(op):
    cases = [
        Case(X(2, 4)),
        Case(X(3, 2), dx=0.5, axis=0),
        Case(X(3, 2), X(3), axis=0),
        Case(X(2, 3), X(2, 3)),
    ]
    return Record(op, cases)


RECORDS = [
    Record(
        "cumsum",
        [
            *along_axes(),
            Case(X(4)).where(dtypes=("int32",)),
            Case(X(4), dtype="float64").where(dtypes=("float32",)),
        ],
        NUMBERS,
    ),
    Record(
        "cumprod",
        [
            *along_axes(),
            Case(Data([[2, 0, 3, 0.5, 1.5], [0, 2, 0, 3, 1]]), 1).where(dtypes=("float64",)),
            Case(X(4), 0, dtype="float64").where(dtypes=("int32",)),
        ],
        NUMBERS,
    ),
    running_extreme("cummax"),
    running_extreme("cummin"),
    Record(
        "logcumsumexp",
        [
            *along_axes(),
            Case(Data([-500, 1, 500, 499, -3])).where(grad="paddle"),
            Case(Data([-inf, -inf, 1, inf])).where(
                grad=None, reference=lambda x: np.logaddexp.accumulate(x.numpy())
            ),
        ],
    ),
    Record(
        "diff",
        [
            Case(X(2, 4)),
            Case(X(4, 2), 2, 0),
            Case(X(3), prepend=X(1), append=X(2)),
            Case(X(2), 3).where(grad=None),
            Case(mask(6)).where(dtypes=("bool",)),
        ],
        REALS,
    ),
    integral("trapezoid"),
    integral("cumulative_trapezoid"),
]
