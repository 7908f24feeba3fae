from spec import Case, Record, X

ONE = ("float64",)
LINES = [
    Case(X(2, 3)),
    Case(X(3, 2), -1),
    Case(X(2, 1, 3), 1, 0, -1),
    Case(X(2, 3), 1, 1, 0).where(grad=None),
]
TRIANGLES = [Case(X(2, 3)), Case(X(3, 2), -1), Case(X(2, 2, 2), 1), Case(X(2, 2), -9)]
WRITES = [Case(X(2, 3), X(2)), Case(X(3, 2), X(1), 1), Case(X(2, 3, 2), X(3, 2), 0, 2, 0)]


def fill_diagonal(x, *args):
    return x.clone().fill_diagonal_(*args)


RECORDS = [
    Record("diagonal", LINES, ONE),
    Record("trace", LINES, ("float64", "int32")),
    Record("eye", [Case(2), Case(2, 3, "int32"), Case(3, 1), Case(0)]),
    Record("diag", [Case(X(2)), Case(X(2), -1, 7), Case(X(2, 3), 1)], ONE),
    Record("diagflat", [Case(X(2, 1), 1)], ONE),
    Record(
        "diag_embed",
        [Case(X(2)), Case(X(2, 1), 1), Case(X(2, 2), -1, 2, 0)],
        ONE,
        grad="differences",
    ),
    Record("block_diag", [Case([X(2, 1), X(2), X()])], ONE),
    Record("diagonal_scatter", WRITES, ONE, grad="differences"),
    Record("fill_diagonal_tensor", WRITES, ONE, grad="differences"),
    Record(
        "fill_diagonal_",
        [
            Case(X(2, 3), 7),
            Case(X(3, 3), 7, -1),
            Case(X(5, 2), 7, 1),
            Case(X(5, 2), 7, 0, True),
            Case(X(2, 2, 2), 7),
        ],
        ONE,
        fill_diagonal,
        "differences",
    ),
    Record("tril", TRIANGLES, ("float64", "bool")),
    Record("triu", TRIANGLES, ONE),
]
