import numpy as np
from spec import FLOATS, NUMBERS, REALS, Case, Data, Record, X, nan

WITH_NAN = Data([1.0, nan, 2.0, nan])


def over_axes(**more):
    return [
        Case(X(2, 3), **more),
        Case(X(2, 3, 2), axis=1, **more),
        Case(X(2, 3, 2), axis=[0, -1], keepdim=True, **more),
    ]


def nan_wins(op):
    def numpy(x):
        return np.asarray(getattr(np, op)(x.numpy()))

    return Case(WITH_NAN).where(dtypes=FLOATS, grad=None, reference=numpy)


def extreme(op):
    tie = Case(Data([1.0, 2.0, 2.0, 1.0])).where(grad="paddle")
    return Record(op, [*over_axes(), tie, nan_wins(op)], REALS)


def position(op):
    cases = [
        Case(X(2, 3)),
        Case(X(2, 3), keepdim=True),
        Case(X(3, 2, 2), 0, True, "int32"),
        Case(X()),
    ]
    return Record(op, [*cases, nan_wins(op)], REALS, grad=None)


RECORDS = [
    Record(
        "sum",
        [
            *over_axes(),
            Case(X(), axis=0),
            Case(X(0, 2), axis=0).where(grad=None),
            Case(X(5)).where(dtypes=("bool", "int32")),
            # Paddle's sum stays in uint8, where it wraps.
            Case(X(5)).where(dtypes=("uint8",), reference=lambda x: x.astype("int64").sum()),
            Case(X(5), dtype="float64").where(dtypes=("float32",)),
        ],
        NUMBERS,
    ),
    Record("mean", over_axes(), NUMBERS),
    Record(
        "prod",
        [
            *over_axes(),
            # Paddle's gradient divides by zero here.
            Case(Data([[0, 2, 0], [3, 0, 0]]), axis=0).where(grad="differences"),
        ],
        REALS,
    ),
    extreme("max"),
    extreme("min"),
    position("argmax"),
    position("argmin"),
    Record("all", [*over_axes(), Case(X(0))], ("bool",)),
    Record("any", [*over_axes(), Case(X(0))], ("bool",)),
    Record("var", [*over_axes(), Case(X(5), unbiased=False)]),
    Record("std", [*over_axes(), Case(X(5), unbiased=False)]),
    Record("var", [Case(X(5), correction=2), Case(X(5), correction=0.5)]),
    Record("nansum", [*over_axes(), Case(WITH_NAN).where(dtypes=FLOATS)], REALS),
    Record(
        "nanmean",
        [
            *over_axes(),
            Case(WITH_NAN),
            Case(X(3, dtype="int32")),
            Case(Data([nan])).where(grad=None),
        ],
    ),
    Record("count_nonzero", over_axes(), ("bool", "int32", "float32")),
    Record(
        "reduce_as",
        [Case(X(2, 3, 2), X(3, 1)), Case(X(2), X(2)), Case(X(3), X())],
        ("float64", "int32"),
    ),
]
