import numpy as np
import paddle
from spec import REALS, Case, Data, Record, X, ints, nan, positive

COUNTED = Data([0, 4, 2, 0, 2, 2])


def with_edges(x, bins):
    return paddle.histogramdd(x, tuple(bins))


RECORDS = [
    Record(
        "bincount",
        [
            Case(COUNTED),
            Case(COUNTED, minlength=7),
            Case(X(0), minlength=2),
            Case(COUNTED, X(6, dtype="int32")),
            Case(COUNTED, X(6, dtype="float32")),
            Case(ints([1, 1, 0]), X(3, dtype="float64")).where(grad="differences"),
        ],
        ("int32", "int64"),
    ),
    Record(
        "histogram",
        [
            Case(X(3, 4), 5),
            Case(X(12), 4, -1, 2),
            Case(Data([1, 1]), 4),
            Case(X(8), 3, weight=positive(8)),
            Case(X(8), 3, density=True),
            Case(Data([1, nan, 2]), 2, 0, 2).where(dtypes=("float32",)),
            # Paddle cuts the range to whole numbers here.
            Case(ints([1, 2, 3]), 2, 0.5, 2.5).where(
                reference=lambda x, bins, *ends: np.histogram(x.numpy(), bins, ends)[0]
            ),
        ],
        REALS,
        grad=None,
    ),
    Record(
        "histogram_bin_edges",
        [Case(X(5), 4), Case(X(5), 3, -1, 2), Case(Data([1, 1]), 2).where(dtypes=("float32",))],
        REALS,
        grad=None,
    ),
    Record(
        "histogramdd",
        [
            Case(X(8, 2), 3),
            Case(X(2, 4, 2), [2, 3], [-2.0, 2.0, -1.0, 3.0], True, positive(2, 4)),
            Case(X(8, 2), [Data([-3, 0, 1]), Data([-2, 2])]).where(reference=with_edges),
        ],
        grad=None,
    ),
]
