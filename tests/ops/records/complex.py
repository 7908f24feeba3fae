from spec import Case, Data, Record, X

COMPLEX = ("complex64", "complex128")

RECORDS = [
    Record("complex", [Case(X(2, 3), X(3))]),
    *(Record(op, [Case(X(2, 3))], COMPLEX) for op in ("real", "imag", "conj")),
    Record(
        "isreal", [Case(Data([1, 1j])), Case(X(2)).where(dtypes=("float32",))], COMPLEX, grad=None
    ),
    Record("angle", [Case(X(5)), Case(Data([0.0])).where(grad="paddle")], ("float32", *COMPLEX)),
    Record("polar", [Case(X(2, 3), X(3))]),
    Record("as_complex", [Case(X(3, 2)), Case(X(2))]),
    Record("as_real", [Case(X(2, 3)), Case(X())], COMPLEX),
]
