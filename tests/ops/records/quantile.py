import numpy as np
from spec import Case, Data, Record, X, inf, nan

WITH_NAN = Data([[1, nan, 3, 2.5, nan], [4, 2, 1, 5, 3], [nan] * 5])


def middle(op, *more):
    cases = [
        Case(X(2, 3)),
        Case(X(2, 5), -1, True),
        Case(X(4, 2), 0, mode="min"),
        Case(X(4), mode="min"),
        Case(X()),
        Case(Data([1, 2, 2, 2, 3])).where(grad="paddle"),
        Case(Data([4, 1, 2, 3])).where(dtypes=("int32",)),
        Case(WITH_NAN, 1).where(grad=None),
        Case(WITH_NAN, 1, mode="min").where(grad=None),
        Case(X(2, 11), 1, mode="min").where(dtypes=("int64",)),
        Case(X(0, 2), 0).where(grad=None),
    ]
    return Record(op, [*cases, *more])


def quantile(op):
    cases = [
        Case(X(2, 3), 0.3),
        Case(X(5, 2), [0, 0.3, 1], 0),
        Case(X(2, 3, 2), [0.25, 0.5], [0, 2], True),
        Case(X(), 0.5),
        *(
            Case(X(6), [0.1, 0.3, 0.65], interpolation=way).where(dtypes=("float64",))
            for way in ("lower", "higher", "midpoint", "nearest")
        ),
        Case(WITH_NAN, [0.25, 1], 1).where(grad=None),
        Case(Data([1, 2, inf]), 1).where(grad=None, reference=lambda x, _: np.max(x.numpy())),
    ]
    return Record(op, cases)


RECORDS = [
    middle("median"),
    middle("nanmedian", Case(X(2, 3, 2), [0, 2]), Case(X(2, 3), [1], mode="min")),
    quantile("quantile"),
    quantile("nanquantile"),
]
