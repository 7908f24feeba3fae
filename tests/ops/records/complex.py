from spec import Case, Record, X

COMPLEX = ("complex64", "complex128")

RECORDS = [
    Record("complex", [Case(X(2, 3), X(3))]),
    *(Record(op, [Case(X(2, 3))], COMPLEX) for op in ("real", "imag", "conj")),
]
