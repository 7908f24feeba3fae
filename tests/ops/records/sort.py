from spec import FLOATS, REALS, Case, Data, Record, X, nan

TIES = Data([[2, 1, 2, 1, 3], [3, 2, 1, 5, 4], [2, 2, 1, 1, 1]])
WITH_NAN = Data([-1, nan, 2])


def tied(length, *args, **kwargs):
    """Paddle's algorithm, and so its order of ties, changes with the length and with k."""
    return Case(X(length), *args, **kwargs).where(dtypes=("int64",))


def ordering(op, grad):
    cases = [
        Case(X(2, 4)),
        Case(X(3, 2, 2), 0, True),
        Case(X()),
        *(
            Case(TIES, descending=way, stable=True).where(dtypes=("int32",))
            for way in (False, True)
        ),
        Case(WITH_NAN).where(dtypes=("float32",)),
        tied(40),
        tied(40, descending=True, stable=True),
        Case(X(0, 2)).where(dtypes=("float32",)),
    ]
    return Record(op, cases, FLOATS, grad=grad)


RECORDS = [
    ordering("sort", "both"),
    ordering("argsort", None),
    Record("msort", [Case(X(3, 2))], REALS),
    Record(
        "topk",
        [
            Case(X(2, 5), 3),
            Case(X(4, 2), 2, 0, False),
            Case(X(), 1),
            Case(TIES, 2, 0).where(dtypes=("int64",)),
            tied(6, 4),
            tied(30, 25, largest=False),
            tied(9, 5, sorted=False),
            tied(200, 3),
            Case(WITH_NAN, 1).where(grad=None),
        ],
    ),
    Record(
        "kthvalue",
        [
            Case(X(2, 5), 3),
            Case(X(4, 2), 1, 0, True),
            Case(X(), 1).where(grad="differences"),
            Case(TIES, 2, 0).where(dtypes=("int64",)),
            tied(12, 6),
            Case(WITH_NAN, 3).where(grad=None),
        ],
    ),
    Record(
        "mode",
        [
            Case(X(2, 3)),
            Case(X()).where(grad="differences"),
            Case(TIES).where(grad="paddle"),
            tied(30),
            Case(TIES, 0, True).where(grad="paddle"),
            Case(Data([nan, nan, 1, 2])).where(dtypes=FLOATS, grad=None),
        ],
        REALS,
    ),
]
