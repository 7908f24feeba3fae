from spec import Case, Record, X, ints

ONE = ("float64",)
RANKS = [Case(X()), Case(X(2)), Case(X(2, 1)), Case(X(1, 2, 1))]
STACKS = [Case([X(), X()]), Case([X(2), X(2)]), Case([X(2, 1), X(2, 1)])]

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
    *(Record(op, STACKS, ONE) for op in ("hstack", "vstack", "dstack", "column_stack")),
    *(Record(f"atleast_{rank}d", RANKS, ONE) for rank in (1, 2, 3)),
    Record("ravel", [Case(X(2, 2)), Case(X())], ONE),
    Record("unflatten", [Case(X(2, 4), -1, [2, -1]), Case(X(2), 0, [1, 2])], ONE),
    Record("permute", [Case(X(2, 3, 1), [2, 0, 1])], ONE),
    Record("view", [Case(X(4), [2, -1])], ONE),
    Record("view_as", [Case(X(4), X(2, 2))], ONE),
    Record(
        "view_dtype",
        [Case(X(2), "int32"), Case(X(3, 1), "uint8")],
        ("float32",),
        lambda x, dtype: x.numpy().view(dtype),
    ),
    Record(
        "unfold",
        [Case(X(5), 0, 3, 1), Case(X(5, 2), 0, 2, 3), Case(X(2, 2), -1, 2, 9)],
        ONE,
        grad="differences",
    ),
    Record("expand_as", [Case(X(2, 1), X(2, 2, 2))], ONE),
    Record("broadcast_shape", [Case([2, 1, 3], [4, 1]), Case([-1, -1, 0], [1, 3, 1])]),
    Record("broadcast_tensors", [Case([X(2, 1), X(3), X()])], ONE, grad="differences"),
    Record(
        "tile", [Case(X(2, 1), r) for r in ([2], [2, 3], [2, 1, 1], [1])] + [Case(X(), [2])], ONE
    ),
    Record("repeat", [Case(X(2), [2, 2])], ONE),
    Record(
        "repeat_interleave",
        [
            Case(X(2, 2), 2),
            Case(X(2, 2), 2, 0),
            Case(X(2, 4), ints([0, 2, 1, 0]), -1, output_size=3),
        ],
        ONE,
    ),
    Record("flip", [Case(X(2, 3), -1), Case(X(2, 3), [0, 1]), Case(X(2), [])], ONE),
    Record("roll", [Case(X(2, 3), 1), Case(X(2, 3), -4, 1), Case(X(2, 3), [1, 1], [0, -1])], ONE),
    Record("rot90", [Case(X(2, 3), k) for k in (1, 2, -1, 4)] + [Case(X(2, 1, 3), 1, [2, 0])], ONE),
    Record("slice", [Case(X(3, 4), [1, 0], [1, -2], [99, -1])], ONE),
    Record(
        "strided_slice", [Case(X(3, 4), [0, 1], [0, 3], [3, -5], [2, -2])], ONE, grad="differences"
    ),
    Record("crop", [Case(X(3, 3), [2, -1], [0, 1]), Case(X(2, 2), [1, 2])], ONE),
    Record("split", [Case(X(4), 2), Case(X(2, 4), [1, -1, 1], -1)], ONE),
    Record("chunk", [Case(X(1, 4), 2, 1)], ONE),
    Record("split_with_sizes", [Case(X(2, 3), [1, 2], 1)], ONE),
    Record(
        "tensor_split",
        [Case(X(5), 3), Case(X(1, 5), [1, -1], 1), Case(X(4), [3, 1]).where(grad="differences")],
        ONE,
    ),
    Record("hsplit", [Case(X(3), 2), Case(X(2, 2), [1])], ONE),
    Record("vsplit", [Case(X(2, 2), 2)], ONE),
    Record("dsplit", [Case(X(1, 2, 2), 2)], ONE),
    Record("unbind", [Case(X(2, 3), -1), Case(X(2))], ONE),
    Record("unstack", [Case(X(2, 3)), Case(X(2, 3), 1, 3)], ONE),
]
