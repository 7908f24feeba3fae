from spec import Case, Data, Record, X, ints

SCORES = X(5, 3, 4)
LABELS = Data([[1, 1, 2], [3, 2, 0], [2, 0, 0]], "int32")
LENGTHS = (ints([5, 4, 2]), ints([3, 2, 1]))
TRANSDUCED = (
    X(2, 3, 3, 4, high=0),
    *(Data(numbers, "int32") for numbers in ([[1, 2], [2, 0]], [3, 2], [2, 1])),
)

RECORDS = [
    Record(
        "ctc_loss",
        [
            *(Case(SCORES, LABELS, *LENGTHS, reduction=r) for r in ("mean", "sum", "none")),
            Case(SCORES, Data([[0, 0], [1, 2], [2, 1]], "int32"), LENGTHS[0], ints([2, 2, 1]), 3),
            Case(SCORES, LABELS, *LENGTHS, norm_by_times=True).where(grad="paddle"),
            # The first labels do not fit, and the last are empty.
            Case(SCORES, LABELS, ints([3, 2, 5]), ints([3, 2, 0]), 0, "none"),
            Case(SCORES, LABELS, ints([3, 2, 5]), LENGTHS[1], zero_infinity=True),
        ],
    ),
    Record(
        "rnnt_loss",
        [
            *(Case(*TRANSDUCED, 0, 0.0, r) for r in ("mean", "sum", "none")),
            Case(*TRANSDUCED, 3, 0.5).where(grad="paddle"),
        ],
    ),
]
