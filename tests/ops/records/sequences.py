from spec import INTEGERS, Case, Data, Record, X

RECORDS = [
    Record(
        "sequence_mask",
        [
            Case(Data([3, 0, 1])),
            Case(Data([[1, 5], [2, 0]]), 3, "float32"),
            Case(Data([2]), maxlen=4, dtype="bool"),
        ],
        INTEGERS,
    ),
    Record("gather_tree", [Case(X(4, 2, 3, high=9), X(4, 2, 3, low=0, high=3))], INTEGERS),
]
