import numpy as np
from spec import Case, Data, Record, X, inf, nan

RECORDS = [
    Record(
        "relu",
        [
            Case(X(11)),
            Case(Data([nan, inf, -inf])).where(
                grad=None, reference=lambda x: np.maximum(x.numpy(), 0)
            ),
        ],
    ),
    Record("linear", [Case(X(2, 3), X(3, 4), X(4)), Case(X(2, 2, 3), X(3, 1))]),
    Record("mse_loss", [Case(X(2, 3), X(2, 3), r) for r in ("mean", "sum", "none")]),
]
