import numpy as np
from spec import FLOATS, REALS, Case, Data, Record, X, inf, ints, nan


def numpy(function):
    return lambda x, *args, **kwargs: function(x.numpy(), *args, **kwargs)


RECORDS = [
    Record(
        "round",
        [
            Case(X(11)),
            Case(Data([0.5, 1.5, 2.5, -0.5])).where(grad=None),
            Case(Data([1.234, -5.678]), decimals=2),
            Case(Data([15.1, 249.0]), decimals=-1),
            Case(Data([3e38, inf]), 2).where(dtypes=("float32",), reference=lambda x, _: x),
        ],
    ),
    Record("frac", [Case(X(6))], REALS),
    Record(
        "clip",
        [
            Case(X(8), -1, 2),
            Case(X(8), min=0.5),
            Case(X(8), max=0),
            Case(X(3)),
            Case(Data([0, 1, 2, 3, 4]), 1, 3).where(grad="paddle"),
            Case(X(6), ints([-1]), ints(1)),
            Case(X(), ints([1])),
            # Paddle turns an infinity on the open side into the largest float32.
            Case(Data([nan, inf, -inf]), 0, None).where(
                dtypes=FLOATS, grad=None, reference=numpy(np.clip)
            ),
            Case(Data([0, 255]), -5, 300).where(dtypes=("uint8",), reference=numpy(np.clip)),
        ],
        REALS,
    ),
]
