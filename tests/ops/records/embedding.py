from spec import Case, Record, X, ints

IDS = ints([[1, 3, 1], [0, 4, 3]])

RECORDS = [
    Record(
        "embedding",
        [
            Case(IDS, X(5, 2)),
            Case(X(4, low=0, high=3, dtype="int32"), X(3, 2)),
            Case(ints(2), X(3, 2)),
            Case(IDS, X(5, 2), 3),
            Case(IDS, X(5, 2), padding_idx=-1),
            Case(IDS, X(5, 3), max_norm=2.5).where(grad="paddle"),
            Case(IDS, X(5, 3), max_norm=4.0, norm_type=1.0).where(grad="paddle"),
            Case(IDS, X(5, 2), scale_grad_by_freq=True).where(grad="paddle"),
        ],
    ),
    Record(
        "bilinear",
        [Case(X(2, 3), X(2, 4), X(5, 3, 4), X(1, 5)), Case(X(3, 1), X(3, 2), X(1, 1, 2))],
    ),
]
