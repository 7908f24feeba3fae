import numpy as np
from spec import FLOATS, REALS, Case, Data, Record, X, inf, nan

SPECIAL = Data([nan, inf, -inf, 0.0, -0.0, 1.5, -1.5])
PARTS = Data([1j, complex(nan, 1), complex(1, -inf)], "complex64")


def numpy(op):
    return lambda *tensors: getattr(np, op)(*(x.numpy() for x in tensors))


def kind_of_number(op, *more):
    cases = [Case(SPECIAL), Case(X(3)).where(dtypes=("int32",)), *more]
    return Record(op, cases, ("float16", *FLOATS), numpy(op), grad=None)


def frexp(x):
    mantissa, exponent = np.frexp(x.numpy())
    return mantissa, exponent.astype(mantissa.dtype)


RECORDS = [
    *(kind_of_number(op, Case(PARTS)) for op in ("isnan", "isinf", "isfinite")),
    *(kind_of_number(op) for op in ("isposinf", "isneginf", "signbit")),
    Record(
        "nan_to_num",
        [
            Case(SPECIAL).where(dtypes=("float32",)),
            Case(SPECIAL).where(dtypes=("float16",), reference=numpy("nan_to_num")),
            Case(PARTS).where(reference=numpy("nan_to_num")),
            Case(SPECIAL, 1.0, 2.0, -3.0),
        ],
    ),
    Record(
        "copysign",
        [Case(X(2, 3), X(3)), Case(X(3), -0.0).where(dtypes=FLOATS), Case(X(3), -2)],
        REALS,
    ),
    Record("nextafter", [Case(X(4), X(4)), Case(SPECIAL, Data([1.0]))], grad=None),
    Record(
        "frexp",
        [
            Case(X(5, low=2.1, high=3.9)).where(grad="differences"),
            # Paddle gives an infinity the exponent 1, and overflows near the ends of the range.
            Case(Data([nan, inf, 0.0, 8.0, -3e38, 1e-44])).where(grad=None, reference=frexp),
        ],
    ),
    Record(
        "ldexp",
        [
            Case(X(2, 3), X(3)),
            Case(X(3), X(3, dtype="int32")),
            Case(Data([0.5]), Data([128], "int32")).where(
                dtypes=("float32",), reference=numpy("ldexp")
            ),
        ],
        REALS,
    ),
]
