from spec import NUMBERS, Case, Data, Record, X, inf, nan

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "complex64"]
HALF_EDGES = Data([1.1, 65519.0, 65520.0, 6e-8, 2e-8, 6.1e-5, 2049.0, 2051.0, -inf, nan])

RECORDS = [
    Record(
        "cast",
        [
            *(Case(X(4, low=0), to) for to in DTYPES),
            *(Case(X(4, dtype=of), "float64") for of in (*DTYPES, "bfloat16")),
            Case(HALF_EDGES, "float16"),
            Case(Data([1.1, -2.5, 3e38]), "bfloat16"),
            Case(Data([-1.5, 300.0]), "uint8"),
            Case(Data([nan, 1e30]), "int32"),
        ],
        ("float32",),
    ),
    Record("astype", [Case(X(3), "float64"), Case(X(3), "complex128")], ("float64",)),
    Record("clone", [Case(X(2, 3))], NUMBERS),
    Record("contiguous", [Case(X(2, 3))]),
    Record("fill_", [Case(X(2, 3), 7)], ("float32", "int64")),
    Record("zero_", [Case(X(2, 3))], ("float32", "int64")),
]
