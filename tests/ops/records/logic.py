from spec import Case, Data, Record, X

TRUTHS = ("bool", "int64", "float32")
BITS = ("bool", "uint8", "int8", "int64")
SHIFTS = (Data([[5], [-8]]), Data([0, 2, 7, 64, -1]))

RECORDS = [
    *(Record(f"logical_{op}", [Case(X(2, 4), X(4))], TRUTHS) for op in ("and", "or", "xor")),
    *(Record(f"bitwise_{op}", [Case(X(2, 4), X(4))], BITS) for op in ("and", "or", "xor")),
    Record("logical_not", [Case(X(6))], TRUTHS),
    Record("bitwise_not", [Case(X(6))], BITS),
    *(
        Record(
            f"bitwise_{way}_shift",
            [Case(*SHIFTS, arithmetic) for arithmetic in (True, False)],
            ("int8", "int32", "int64"),
        )
        for way in ("left", "right")
    ),
]
