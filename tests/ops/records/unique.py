import numpy as np
from spec import Case, Data, Record, X, nan

REPEATS = Data([[2, 1, 3, 3, 0], [2, 1, 3, 3, 0], [2, 1, 3, 3, -1], [0, 5, 1, 1, 7]])
DTYPES = ("float32", "int64")


def numpy(x, *wanted):
    return np.unique(x.numpy(), *wanted, equal_nan=False)


RECORDS = [
    Record(
        "unique",
        [
            Case(REPEATS),
            Case(REPEATS, True, True, True, dtype="int32"),
            Case(REPEATS, True, True, True, 0),
            Case(REPEATS, return_counts=True, axis=1),
            Case(X(), return_inverse=True),
            Case(X(0), True, True, True),
            Case(Data([nan, 1, nan]), True, True, True).where(dtypes=("float32",), reference=numpy),
        ],
        DTYPES,
    ),
    Record(
        "unique_consecutive",
        [
            Case(REPEATS),
            Case(REPEATS, True, True, dtype="int32"),
            Case(REPEATS, True, True, 0),
            Case(REPEATS, return_counts=True, axis=-1),
            Case(X(0), True, True),
        ],
        DTYPES,
    ),
]
