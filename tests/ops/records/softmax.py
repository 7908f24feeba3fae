import numpy as np
import paddle
from spec import Case, Data, Record, X, inf

EXTREMES = Data([[-1, -inf], [1e8, 1e8], [1000, 0]])


def normalised(op, at_extremes):
    """Paddle clips the scores at 64 below the largest, so arithmetic settles the extremes."""
    cases = [
        Case(X(2, 5)),
        Case(X(3, 2, 2), 0),
        Case(X()),
        Case(X(3), dtype="float64").where(dtypes=("float32", "int32")),
        Case(EXTREMES).where(
            dtypes=("float32",), reference=lambda x: np.array(at_extremes, "float32")
        ),
    ]
    return Record(op, cases, reference=getattr(paddle.nn.functional, op))


RECORDS = [
    normalised("softmax", [[1, 0], [0.5, 0.5], [1, 0]]),
    Record(
        "softmin",
        [Case(X(2, 5)), Case(X(3, 2, 2), 0)],
        reference=lambda x, *axis: paddle.nn.functional.softmax(-x, *axis),
    ),
    normalised("log_softmax", [[0, -inf], [-np.log(2)] * 2, [0, -1000]]),
    Record(
        "logsumexp",
        [
            Case(X(2, 3)),
            Case(X(2, 3, 2), [0, -1], True),
            Case(X(0, 2), 0).where(grad=None),
            # Paddle gives NaN for the first two.
            Case(Data([[-inf, -inf], [inf, 1], [1000, 1000]]), 1).where(
                grad=None, reference=lambda x, axis: np.logaddexp.reduce(x.numpy(), axis)
            ),
        ],
    ),
]
