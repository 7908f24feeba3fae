import numpy as np
from spec import FLOATS, INEXACT, NUMBERS, REALS, Case, Data, Record, X, inf, nan, positive

SPECIAL = Data([nan, inf, -inf, 0.0, -0.0, 1.0, -1.0, 100.0, -100.0, 1e-30])
NUMPY = {
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
    "neg": np.negative,
}


def numpy(op):
    return lambda z: getattr(np, op)(z.numpy())


def elementwise(op, x, dtypes=FLOATS):
    """Eleven elements fill SIMD batches and leave a tail. NumPy settles the special values."""
    cases = [Case(x)]
    if function := NUMPY.get(op) or getattr(np, op, None):
        cases.append(
            Case(SPECIAL).where(dtypes=FLOATS, grad=None, reference=lambda x: function(x.numpy()))
        )
    return Record(op, cases, dtypes)


RECORDS = [
    *(elementwise(op, X(11), NUMBERS) for op in ("abs", "square", "sin", "cos")),
    *(elementwise(op, X(11), REALS) for op in ("sign", "ceil", "floor", "trunc", "exp", "expm1")),
    *(elementwise(op, X(11), INEXACT) for op in ("tanh", "sinh", "cosh", "reciprocal")),
    *(elementwise(op, X(11)) for op in ("neg", "atan", "asinh", "erf", "sigmoid")),
    # Paddle computes these two in complex64 whatever the dtype.
    Record("exp", [Case(X(3))], ("complex128",), numpy("exp"), "differences"),
    Record(
        "sigmoid",
        [Case(X(3))],
        ("complex128",),
        lambda z: 1 / (1 + np.exp(-z.numpy())),
        "differences",
    ),
    *(elementwise(op, X(11, low=-1, high=1)) for op in ("tan", "asin", "acos", "atanh")),
    *(elementwise(op, positive(11), REALS) for op in ("sqrt", "log", "log2", "log10", "log1p")),
    *(elementwise(op, positive(11)) for op in ("rsqrt", "acosh")),
    Record("positive", [Case(X(3))], REALS),
    Record(
        "sign", [Case(X(4)), Case(Data([0j])).where(grad=None)], ("complex128",), grad="differences"
    ),
    *(
        Record(
            op,
            [Case(X(3)), Case(X(3, low=-0.3, high=0.3))],
            ("complex128",),
            numpy(op),
            "differences",
        )
        for op in ("expm1", "log1p", "log2")
    ),
]
