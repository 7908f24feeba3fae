import numpy as np
from spec import FLOATS, INEXACT, Case, Data, Record, X, inf, ints, positive

F64 = ("float64",)
ORDERS = ("fro", "nuc", 1, -1, 2, -2, inf, -inf)

RECORDS = [
    Record(
        "vector_norm",
        [
            Case(X(2, 3)).where(dtypes=INEXACT),
            Case(X(2, 3), 4.0, 1, True).where(dtypes=FLOATS),
            Case(X(2, 2, 3), 1.0, [0, 2]),
            Case(X(2, 3), 0.5, 0),
            Case(X(4), -1.0),
            Case(X(2, 3), inf, -1),
            Case(X(2, 3), -inf),
            Case(X()),
            Case(Data([1.0, 0.0, -2.0]), 0.0).where(grad=None),
            Case(Data([0.0, 0.0])).where(grad="paddle"),
            Case(Data([0.0, 2.0]), -1.0).where(grad=None),
            Case(X(0, 2), inf).where(grad=None),
            Case(X(3, dtype="float32"), dtype="float64"),
            Case(ints([3, 4])).where(reference=lambda x: np.float32(5)),
        ],
        F64,
    ),
    Record(
        "matrix_norm",
        [
            *(Case(X(2, 3, 2), p) for p in ORDERS),
            *(Case(X(2, 3, 2), p, [2, 0], True) for p in ("fro", "nuc", 1, inf)),
        ],
        F64,
    ),
    Record(
        "norm",
        [
            Case(X(2, 3)),
            Case(X(2, 3), "fro", keepdim=True),
            Case(X(2, 3), 3).where(dtypes=("float32",)),
            Case(X(2, 3), 1, [1]),
            Case(X(2, 3), "nuc"),
            Case(X(2, 3), axis=[0, 1]),
        ],
    ),
    Record(
        "cond",
        [Case(X(3, 2)), *(Case(X(2, 2, 2), p) for p in ORDERS), Case(X(0, 0)).where(grad=None)],
        F64,
        conditioning=10,
    ),
    Record(
        "renorm",
        [Case(X(3, 2, 2), 1.0, 0, 6.0), Case(X(2, 3), 2.0, -1, 2.0), Case(X(4), 2.0, 0, 1.0)],
        grad="differences",
    ),
    Record(
        "dist",
        [
            Case(X(2, 3), X(3)),
            *(Case(X(4), X(4), p) for p in (1.0, 4.0, inf)),
            Case(X(4), X(4), 0.0).where(grad=None),
        ],
    ),
    Record(
        "cdist",
        [
            Case(X(2, 3, 2), X(2, 2)).where(dtypes=FLOATS),
            Case(X(3, 2), X(2, 2), 1.0),
            Case(X(2, 3, 2), X(2, 2), 2.0, "use_mm_for_euclid_dist"),
        ],
        F64,
    ),
    Record("pdist", [Case(X(4, 2)), Case(X(3, 2), 1.0)]),
    Record(
        "cov",
        [
            Case(X(2, 4)).where(dtypes=FLOATS),
            Case(X(4)),
            Case(X(4, 2), False, False),
            Case(X(2, 3), fweights=ints([1, 3, 2])),
            Case(X(2, 3), fweights=ints([1, 3, 2]), aweights=positive(3)),
        ],
        F64,
    ),
    Record(
        "corrcoef",
        [Case(X(3, 4)), Case(X(4, 2), False), Case(X(3))],
        grad="differences",
    ),
]
