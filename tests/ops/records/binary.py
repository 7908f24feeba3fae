import operator

import numpy as np
from spec import FLOATS, INTEGERS, NUMBERS, REALS, Case, Data, Record, X, ints, nan, positive


def numpy(function):
    return lambda x, y: function(x.numpy(), y.numpy())


def arithmetic(op, symbol):
    """Paddle's functions take only tensors, so its operators settle the plain numbers."""
    with_number = [Case(X(5), 2), Case(X(5), 0.5), Case(3, positive(5))]
    cases = [
        Case(X(2, 5), positive(2, 5)),
        Case(X(3, 1, 2), positive(4, 1)).where(dtypes=("float64", "int32")),
        Case(X(), positive()).where(dtypes=("float64",)),
        Case(X(0, 2), positive(2)).where(dtypes=("float32",)),
        Case(X(3), X(3, low=1, dtype="float64")).where(dtypes=("float32",)),
        Case(X(3), X(low=1, dtype="float64")).where(dtypes=("float32",), grad=None),
        *(case.where(dtypes=("float64", "int64"), reference=symbol) for case in with_number),
    ]
    return Record(op, cases, NUMBERS)


def extreme(op):
    nans = Case(Data([nan, 1.0, nan]), Data([1.0, nan, nan]))
    tie = Case(Data([1.0, 2.0]), Data([1.0, 3.0]))
    cases = [
        Case(X(2, 5), X(5)),
        nans.where(dtypes=FLOATS, grad=None, reference=numpy(getattr(np, op))),
        tie.where(grad="paddle"),
    ]
    return Record(op, cases, REALS)


SIGNS = (Data([7.5, -7.5, 7.5, -7.5]), Data([2.0, 2.0, -2.0, -2.0]))

RECORDS = [
    arithmetic("add", operator.add),
    arithmetic("subtract", operator.sub),
    arithmetic("multiply", operator.mul),
    arithmetic("divide", operator.truediv),
    Record(
        "floor_divide",
        [
            Case(*SIGNS),
            Case(Data([1, 2, -3]), Data([-2, 1, 2])).where(dtypes=INTEGERS),
            Case(Data([1.0]), Data([0.1], "float64")).where(dtypes=("float64",)),
            Case(ints([-(2**63)]), ints([-1])).where(reference=numpy(np.floor_divide)),
        ],
        REALS,
        grad=None,
    ),
    Record("remainder", [Case(*SIGNS), Case(X(2, 3), positive(3))], REALS, grad="differences"),
    Record(
        "pow",
        [
            Case(positive(2, 3), X(3, low=0)),
            Case(X(5), 2),
            Case(X(5), 3),
            Case(positive(5), 0.5).where(reference=operator.pow),
            Case(2, X(5, low=0)).where(reference=operator.pow),
            Case(Data([0.0, 2.0]), 0).where(dtypes=FLOATS),
        ],
        REALS,
    ),
    extreme("maximum"),
    extreme("minimum"),
    Record("atan2", [Case(X(2, 3), X(2, 3))]),
    Record("hypot", [Case(X(2, 3), X(3))]),
    Record("logaddexp", [Case(X(2, 3), X(3))]),
    *(Record(op, [Case(X(3), X(3), alpha=2)], REALS) for op in ("add", "subtract")),
    *(
        Record("divide", [Case(*SIGNS, rounding_mode=mode)], REALS, grad=None)
        for mode in ("trunc", "floor")
    ),
    *(
        Record(
            op,
            [
                Case(X(2, 3), X(2, 3)),
                Case(Data([1, nan, 1]), Data([1, 1, nan])).where(dtypes=FLOATS, grad="paddle"),
            ],
            REALS,
        )
        for op in ("fmax", "fmin")
    ),
    Record(
        "heaviside", [Case(X(2, 3), X(3)), Case(Data([-1, 0, 1]), X(3)).where(grad="paddle")], REALS
    ),
    *(
        Record(op, [Case(Data([[12], [-9], [0]]), Data([18, -6, 0]))], INTEGERS)
        for op in ("gcd", "lcm")
    ),
]
