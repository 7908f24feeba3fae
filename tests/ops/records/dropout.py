from spec import Case, Record, X

RECORDS = [
    Record("dropout1d", [Case(X(2, 4, 2)), Case(X(4, 2), 0.25)]),
    Record(
        "dropout2d",
        [
            Case(X(2, 3, 1, 2)),
            Case(X(2, 1, 2, 3), 0.25, data_format="NHWC"),
            Case(X(1, 2, 1, 1), training=False).where(grad="differences"),
        ],
    ),
    Record("dropout3d", [Case(X(2, 3, 1, 2, 1)), Case(X(2, 1, 2, 1, 3), 0.25, True, "NDHWC")]),
    Record(
        "alpha_dropout",
        [
            Case(X(2, 5)),
            Case(X(8), 0.25),
            Case(X(3), 0.0),
            Case(X(3), 1.0),
            Case(X(3), training=False).where(grad="differences"),
        ],
    ),
    Record("feature_alpha_dropout", [Case(X(2, 3, 2)), Case(X(2, 4), 0.25)]),
]
