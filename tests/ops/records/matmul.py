from spec import FLOATS, NUMBERS, Case, Record, X

RECORDS = [
    Record(
        "matmul",
        [
            Case(X(5, 3), X(3, 9)).where(dtypes=NUMBERS),
            Case(X(3), X(3)),
            Case(X(3), X(2, 3, 2)),
            Case(X(2, 3), X(3)),
            Case(X(2, 2, 3), X(3, 2)),
            # Paddle cannot differentiate this broadcast.
            Case(X(2, 1, 2, 3), X(2, 3, 1)).where(grad="differences"),
            Case(X(3, 2), X(4, 3), True, True),
            Case(X(2, 0), X(0, 3)).where(grad=None),
        ],
        FLOATS,
    ),
    Record("mm", [Case(X(2, 3), X(3, 2))]),
]
