from spec import FLOATS, REALS, Case, Data, Record, X

RECORDS = [
    Record(
        "scale",
        [
            Case(X(4), 2.5, 1.5).where(dtypes=FLOATS),
            # Paddle truncates the factor and the bias to integers.
            Case(X(4), 2.5, 1.5).where(
                dtypes=("int64",), reference=lambda x, a, b: (x.numpy() * a + b).astype("int64")
            ),
            Case(X(4), 2, 1, False),
            Case(X(4), Data([2.0], "float32")),
            *(
                Case(X(4), act=act).where(dtypes=("float64",))
                for act in ("relu", "sigmoid", "softmax", "tanh")
            ),
        ],
        REALS,
    ),
    Record(
        "stanh",
        # Paddle holds the two scales in float32.
        [Case(X(5)).where(dtypes=("float32",)), Case(X(5), 0.5, 2.0)],
    ),
    # Paddle drops the gradient of the weight.
    Record(
        "lerp",
        [
            Case(X(2, 3), X(3), 0.25),
            Case(X(3), X(3), X(2, 3, low=-1, high=2)).where(grad="differences"),
        ],
    ),
    *(Record(op, [Case(X(4))], (*FLOATS, "int32")) for op in ("deg2rad", "rad2deg")),
    Record("increment", [Case(X(1)), Case(X(), 2.5)], ("float32", "int64")),
    Record("add_n", [Case([X(2, 2), X(2, 2), X(2, 2)]), Case(X(3))], REALS),
]
