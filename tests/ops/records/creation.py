import paddle
from spec import Case, Record, X

SHAPES = [Case([2, 3]), Case([]), Case([0, 2]), Case([2], "int32")]

RECORDS = [
    Record("zeros", SHAPES),
    Record("ones", SHAPES),
    Record("empty", SHAPES, reference=paddle.zeros),
    Record("full", [Case([2], v) for v in (10, 0.5, True, 1j)] + [Case([1], 2**53, "int64")]),
    Record("zeros_like", [Case(X(2, 1)), Case(X(2), "int32")], grad=None),
    Record("ones_like", [Case(X(2, 1)), Case(X(2), "int32")], grad=None),
    Record("empty_like", [Case(X(2, 1))], ("float32",), paddle.zeros_like),
    Record("new_full", [Case(X(1), [2], 3)], ("float32", "int64")),
    Record("new_zeros", [Case(X(1), [2]), Case(X(1), [2], dtype="bool")], ("int32",)),
    Record("new_ones", [Case(X(1), [2])], ("int32",)),
    Record("assign", [Case(X(2)), Case(X(2), X(3, dtype="int32")).where(grad=None)]),
    Record("full_like", [Case(X(2), 2.5)], ("float32", "int64")),
    Record(
        "arange",
        [
            Case(5),
            Case(3.0),
            Case(1, 9, 2),
            Case(5, 0, -2),
            Case(0, 1, 0.25),
            Case(3, dtype="float64"),
            Case(0, 2.1, 0.7),
            Case(0, 5, 1.5, "int32"),
        ],
    ),
    Record("range", [Case(3), Case(1, 4, 2), Case(1, 0, -0.25), Case(1, 4, dtype="int32")]),
    Record(
        "linspace",
        [
            Case(2, 10, 4),
            Case(1, -1, 7, "float64"),
            Case(0.5, 10.7, 4, "int32"),
            Case(3, 4, 1),
            Case(0, 1, 0),
        ],
    ),
    Record("logspace", [Case(0, 1, 4), Case(3, -1, 5, 2, "float64"), Case(0, 2, 4, 10, "int32")]),
    Record(
        "to_tensor",
        [
            *map(Case, (1, 1.5, True, 1j, [], [[], []], [1, True], [[1, 2.5]], [2**63 - 1])),
            Case([1.9, -1.9], "int32"),
            Case([X(2), X(2)]),
        ],
        grad=None,
    ),
]
