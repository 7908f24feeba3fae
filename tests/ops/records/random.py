from spec import Case, Data, Record, X, ints, positive


def fills(op, *arguments, dtypes=("float32", "float64")):
    """An op that refills a tensor, once for each tuple of further arguments."""
    return Record(op, [Case(X(2, 2), *more) for more in arguments], dtypes, grad=None)


def scaled_down(x, p, **_):
    return x * (1 - p)


NARROW_AND_COMPLEX = ("float16", "bfloat16", "complex64", "complex128")
CHANCES = X(12, low=0, high=1)

RECORDS = [
    Record(
        "rand", [Case([2, 3]), Case([3], "float64"), *(Case([3], d) for d in NARROW_AND_COMPLEX)]
    ),
    Record(
        "uniform",
        [
            Case([4]),
            Case([3], "float64", 0.1, 0.7),
            Case([3], seed=7),
            Case([2], "complex64", 2, 3),
        ],
    ),
    Record("randn", [Case([5]), Case([4], "float64"), *(Case([3], d) for d in NARROW_AND_COMPLEX)]),
    Record("randint", [Case(10), Case(-5, 5, [6]), Case(0, 2**31 - 1, [3], "int32")]),
    Record("randperm", [Case(1), Case(7), Case(10), Case(4, "float32")]),
    Record("rand_like", [Case(X(3)), Case(X(2), dtype="float16")], grad=None),
    Record("randn_like", [Case(X(3)), Case(ints([1, 2]), "float32")], grad=None),
    Record("randint_like", [Case(X(4), 9), Case(X(4), -5, 5, "int32")], grad=None),
    Record("normal", [Case(0.3, 2.1, [3]), Case(1 + 1j, 2.0, [2]), Case(1.0, positive(2, 2))]),
    Record("log_normal", [Case(shape=[3]), Case(0.5, positive(3))]),
    Record("bernoulli", [Case(X(12), 0.3)], grad=None),
    Record("poisson", [Case(X(8, low=0, high=11)), Case(X(40, low=12, high=60))], grad="paddle"),
    Record("standard_gamma", [Case(X(16, low=0, high=4))], grad=None),
    Record(
        "binomial",
        [
            Case(ints([[5], [200]]), CHANCES),
            Case(ints([0, 7, 7, 7]), Data([0.5, 0.0, 1.0, 0.5])),
        ],
        grad=None,
    ),
    Record(
        "multinomial",
        [Case(positive(5)), Case(positive(2, 6), 6), Case(Data([0.0, 1, 0, 3, 0]), 9, True)],
        grad=None,
    ),
    Record(
        "dropout",
        [
            Case(X(2, 5)),
            Case(X(8), 0.3),
            Case(X(8), 0.3, mode="downscale_in_infer"),
            Case(X(3), 0.3, training=False).where(grad="differences"),
            # Paddle's kernel refuses a vector here.
            Case(X(3), 0.25, training=False, mode="downscale_in_infer").where(
                reference=scaled_down
            ),
            Case(X(3), 0.0).where(grad="differences"),
            Case(X(3), 1.0).where(grad="differences"),
            Case(X(4, 2), 0.5, 0),
            Case(X(2, 2, 2), 0.5, [0, 2]),
            Case(X(6), inplace=True).where(grad=None),
        ],
    ),
    fills("uniform_", (), (0.1, 0.7), (-1, 1, 5)),
    fills("normal_", (), (0.3, 2.1), dtypes=("float32", "float64", "complex64", "complex128")),
    fills("random_", (), (9,), (-5, 5), dtypes=("int32", "int64", "float32", "float64")),
    fills("bernoulli_", (), (Data([0.01, 0.9]),)),
    fills("exponential_", (), (0.3,)),
    fills("log_normal_", (), (0.3, 0.5)),
    fills("cauchy_", (), (1, 2)),
    fills("geometric_", (0.25,), (Data([0.5, 0.75]),)),
]
