from spec import Case, Record, X

ONE = ("float64",)

RECORDS = [
    Record(
        "reshape", [Case(X(2, 3, 2), s) for s in ([3, 4], [-1], [0, -1, 3])] + [Case(X(1), [])], ONE
    ),
    Record(
        "flatten", [Case(X(2, 3, 2)), Case(X(2, 3, 2), 1), Case(X(2, 3, 2), 0, -2), Case(X())], ONE
    ),
    Record("squeeze", [Case(X(1, 3, 1)), Case(X(1, 3, 1), -1), Case(X(1, 3, 1), [0, 1])], ONE),
    Record("unsqueeze", [Case(X(3), 0), Case(X(3), -1), Case(X(2, 3), [0, 2]), Case(X(), 0)], ONE),
    Record("transpose", [Case(X(2, 3, 2), [1, 2, 0])], ONE),
    Record("swapaxes", [Case(X(2, 3, 1), 0, -1)], ONE),
    Record("moveaxis", [Case(X(2, 3, 1), 0, 2), Case(X(2, 3, 1), [2, 0], [0, 1])], ONE),
    Record("matrix_transpose", [Case(X(2, 3, 1))], ONE),
    Record("t", [Case(X(2, 3)), Case(X(3))], ONE),
    Record("expand", [Case(X(3), [2, 3]), Case(X(2, 1), [2, -1, 2])], ONE),
    Record("narrow", [Case(X(2, 4), 1, 1, 2), Case(X(4), 0, -3, 2)], ONE),
    Record("concat", [Case([X(2, 1), X(2, 3)], -1), Case([X(2), X(1)])], ONE),
    Record("stack", [Case([X(2), X(2)], 1), Case([X(), X()])], ONE),
]
