import math
from statistics import NormalDist

import numpy as np
import paddle
from spec import FLOATS, Case, Data, Record, X, inf, nan, positive

OFF_THE_POLES = Data([-20.75, -2.5, -0.25, 0.125, 1.5, 7.0, 300.0])
BOTH_SERIES = Data([-25.0, -3.0, 0.5, 12.0, 19.5, 20.5])


def edges(*elements, **overrides):
    return Case(Data(list(elements))).where(grad=None, **overrides)


def from_normal_tail(x):
    tails = [NormalDist().inv_cdf((1 - abs(p)) / 2) for p in x.tolist()]
    return np.copysign(np.array(tails) / math.sqrt(2), x.numpy()).astype(x.numpy().dtype)


def incomplete_gamma(op):
    """The first argument has no gradient, so it is float32, for which none is asked."""

    def widened(x, y):
        return getattr(paddle, op)(x.astype(y.dtype), y)

    def poisson(x, y):
        """For a whole x, the upper share is the chance of fewer than x events."""
        shares = [
            math.fsum(math.exp(k * math.log(b) - b - math.lgamma(k + 1)) for k in range(int(a)))
            for a, b in zip(x.tolist(), y.tolist(), strict=True)
        ]
        return np.array(shares if op == "gammaincc" else 1 - np.array(shares), "float32")

    def limits(x, y):
        return np.array([1, 0, 0] if op == "gammaincc" else [0, 1, 1], "float32")

    cases = [
        Case(Data([0.5, 1, 3, 3, 40], "float32"), Data([2.0, 0.25, 1.0, 9.0, 38.0])),
        Case(Data([9e4, 2e5, 2e5]), Data([90100, 2e5, 199500])).where(
            dtypes=("float32",), reference=poisson
        ),
        Case(Data([2, 2, 0]), Data([0, inf, 1])).where(dtypes=("float32",), reference=limits),
    ]
    return Record(op, cases, FLOATS, widened)


RECORDS = [
    Record(
        "erfinv",
        [
            Case(X(8, low=-0.9, high=0.9)),
            edges(-1.0, 1.0, 0.0, 1e-20, nan),
            edges(0.999, -0.9999999, reference=from_normal_tail),
            # Paddle gives an infinity here.
            edges(2.0, reference=lambda x: x * nan),
        ],
    ),
    Record(
        "logit",
        [Case(X(5, low=0.1, high=0.9)), Case(X(8, low=-0.2, high=1.2), 0.25), edges(0, 1, 2)],
    ),
    Record(
        "sinc",
        [
            Case(X(6)),
            Case(Data([0.0, 0.25])).where(grad="differences"),
            edges(nan, inf, reference=lambda x: np.sinc(x.numpy())),
        ],
    ),
    Record("lgamma", [Case(OFF_THE_POLES), edges(0, -1, inf, nan)]),
    Record("multigammaln", [Case(X(4, low=2, high=5), 3), Case(positive(), 1)]),
    Record("digamma", [Case(OFF_THE_POLES), edges(0.0, -0.0, -1, inf, nan)]),
    Record(
        "polygamma",
        [
            *(Case(positive(4), n) for n in (0, 1, 4)),
            *(Case(OFF_THE_POLES, n).where(dtypes=("float64",)) for n in (1, 2)),
            *(Case(Data([0, -1]), n).where(dtypes=("float32",)) for n in (1, 2)),
        ],
    ),
    incomplete_gamma("gammainc"),
    incomplete_gamma("gammaincc"),
    *(
        Record(op, [Case(X(5)), Case(BOTH_SERIES).where(grad="paddle")])
        for op in ("i0", "i0e", "i1", "i1e")
    ),
    *(Record(op, [Case(Data([0.0]))], grad="paddle") for op in ("i0", "i1", "i1e")),
]
