from spec import Case, Record, X

RECORDS = [
    Record(
        "temporal_shift",
        [Case(X(6, 4, 1, 1), 3), Case(X(2, 1, 2, 5), 2, 0.3, data_format="NHWC")],
    )
]
