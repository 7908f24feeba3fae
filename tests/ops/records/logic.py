from spec import Case, Record, X

TRUTHS = ("bool", "int64", "float32")
BITS = ("bool", "uint8", "int8", "int64")

RECORDS = [
    *(Record(f"logical_{op}", [Case(X(2, 4), X(4))], TRUTHS) for op in ("and", "or", "xor")),
    *(Record(f"bitwise_{op}", [Case(X(2, 4), X(4))], BITS) for op in ("and", "or", "xor")),
    Record("logical_not", [Case(X(6))], TRUTHS),
    Record("bitwise_not", [Case(X(6))], BITS),
]
