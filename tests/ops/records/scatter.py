from spec import Case, Data, Record, X, ints

ONE = ("float64",)
REPEATS = ints([[0, 1], [0, 0]])
FOLDS = ("add", "mul", "mean", "amax", "amin")

# Paddle gives a gradient to updates that were overwritten, and its others differ from its own
# forward pass in places, so these are checked by differences.
RECORDS = [
    Record(
        "scatter",
        [
            Case(X(3, 2), ints([2, 0, 2]), X(3, 2)),
            Case(X(3, 2), ints([2, 0, 2]), X(3, 2), False),
            Case(X(3, 2), ints(1), X(2)),
            Case(X(3), ints([[-1]]), X(2)),
        ],
        ONE,
        grad="differences",
    ),
    Record(
        "scatter_nd_add",
        [
            Case(X(2, 3), ints([[1, 2], [0, 0], [1, 2]]), X(3)),
            Case(X(2, 3), ints([[[1]], [[1]]]), X(2, 1, 3)),
        ],
        ONE,
    ),
    Record("scatter_nd", [Case(ints([[1], [1]]), X(2, 2), [3, 2])], ONE),
    Record(
        "index_add",
        [Case(X(3, 2), ints([2, 2]), 0, X(2, 2)), Case(X(2, 3), ints([1]), -1, X(2, 1), 2)],
        ONE,
    ),
    Record(
        "index_fill",
        [Case(X(3, 2), ints([2, 0]), 0, 7), Case(X(2, 3), ints([1]), -1, X())],
        ONE,
        grad="differences",
    ),
    Record(
        "index_put",
        [
            Case(X(2, 3), [ints([0, 1]), ints([2, -3])], X(2)),
            Case(X(2, 3), [ints([1, 1]), ints([2, 2])], X(2), True),
            Case(X(2, 3), [Data([False, True], "bool")], X(3)),
            Case(X(2, 3), [ints([0])], X(1)),
        ],
        ONE,
        grad="differences",
    ),
    Record(
        "put_along_axis",
        [
            Case(X(2, 3), ints([[1]]), 7.5, 0).where(dtypes=("float32",)),
            Case(X(2, 3), ints([[2], [0]]), X(2, 1), -1),
            Case(X(2, 3), ints([[1, 0]]), X(2, 3), 0, broadcast=False),
            Case(X(2, 2), ints([[1], [0], [1]]), X(1), 0, "add"),
            *(
                Case(X(3, 2), REPEATS, X(2, 2), 0, fold, own)
                for fold in FOLDS
                for own in (True, False)
            ),
            Case(
                X(3), ints([0, 0, 1, 1, 1, 2, 2, 2]), Data([0, 2, 0, 0, 3, 0, 0, 0]), 0, "multiply"
            ),
            Case(X(3, 2), REPEATS, X(2, 2), 0, "mean").where(dtypes=("int64",)),
        ],
        ONE,
        grad="differences",
    ),
    Record("scatter_add", [Case(X(3, 3), 0, REPEATS, X(2, 3))], ONE, grad="differences"),
    Record(
        "scatter_reduce",
        [
            Case(X(3, 2), 0, REPEATS, X(2, 2), "sum"),
            Case(X(3, 2), 0, REPEATS, X(2, 2), "prod", include_self=False),
        ],
        ONE,
        grad="differences",
    ),
    Record("select_scatter", [Case(X(2, 3), X(2), 1, -1), Case(X(2, 3), X(3), 0, 0)], ONE),
    Record(
        "slice_scatter",
        [
            Case(X(2, 4), X(2, 2), [1], [0], [4], [2]),
            Case(X(2, 3), X(1), [0, 1], [1, 1], [2, 3], [1, 1]),
        ],
        ONE,
        grad="differences",
    ),
]
