import paddle
from spec import Case, Record, X, ints

ONE = ("float64",)
TRIANGLES = [Case(3, 3), Case(2, 4, 1), Case(4, 2, -1, "int32"), Case(2, 2, 9), Case(2, 2, -9)]


def meshgrid(x, indexing="ij"):
    return paddle.meshgrid(x, indexing=indexing)


RECORDS = [
    Record("meshgrid", [Case([X(2), X(3)]), Case([X(2), X(3), X()], "xy")], ONE, meshgrid),
    Record("cartesian_prod", [Case([X(2)]), Case([X(2), X(3)])], ONE),
    Record(
        "combinations",
        [
            Case(X(4)),
            Case(X(4), 3),
            Case(X(2), 3, True),
            Case(X(2), 3).where(grad=None),
            Case(X(2), 0).where(grad=None),
        ],
        ONE,
    ),
    Record(
        "vander",
        [Case(X(3)), Case(X(2), 4, True), Case(X(2), 0).where(grad=None)],
        ("float64", "int32"),
        grad="differences",
    ),
    Record("tril_indices", TRIANGLES),
    Record("triu_indices", [*TRIANGLES, Case(2)]),
    Record("one_hot", [Case(ints([[1], [0]]), 3), Case(ints([2, 0])), Case(ints(1), 2)]),
    Record(
        "shard_index", [Case(ints([[0], [3], [4], [6]]), 7, 2, 1), Case(ints([[5]]), 7, 2, 0, -9)]
    ),
]
