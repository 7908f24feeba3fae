from spec import Case, Data, Record, X, ints, mask

ONE = ("float64",)

RECORDS = [
    Record(
        "nonzero",
        [Case(mask(2, 3, 2)), Case(Data([0, 2, 0, -1])), Case(Data([[0, 0]]))],
        ("float32",),
    ),
    Record("masked_select", [Case(X(2, 3), mask(2, 3)), Case(X(3), mask(2, 3))], ONE),
    Record(
        "masked_fill",
        [Case(X(2, 3), mask(3), 7), Case(X(2, 3), mask(2, 3), X()).where(grad="differences")],
        ONE,
    ),
    Record(
        "masked_scatter", [Case(X(2, 3), mask(2, 3), X(3, 2)), Case(X(2, 2), mask(2), X(5))], ONE
    ),
    Record(
        "gather",
        [Case(X(3, 2), ints([2, -3, 2])), Case(X(2, 3), ints(1), 1), Case(X(3), ints([[1], [0]]))],
        ONE,
        grad="differences",
    ),
    Record(
        "gather_nd",
        [
            Case(X(2, 3), ints([[1, 2], [0, -1], [1, 2]])),
            Case(X(2, 3), ints([[[1]], [[0]]])),
            Case(X(2, 3), ints([1, 0])),
        ],
        ONE,
    ),
    Record(
        "take",
        [
            Case(X(2, 2), ints([[3, -4], [0, 1]])),
            *(Case(X(3), ints([-4, 1, 5]), m) for m in ("wrap", "clip")),
        ],
        ONE,
    ),
    Record(
        "take_along_axis",
        [
            Case(X(2, 3), ints([[2, 0], [-1, 2]]), 1),
            Case(X(2, 3), ints([[1]]), 0),
            Case(X(1, 3), ints([[1], [2]]), -1),
            Case(X(2, 3), ints([[1, 0]]), 0, False),
        ],
        ONE,
    ),
    Record("index_sample", [Case(X(2, 3), ints([[2, 2], [0, 1]]))], ONE),
    Record("multiplex", [Case([X(3, 2), X(3, 2)], Data([[1], [0], [1]], "int32"))], ONE),
]
