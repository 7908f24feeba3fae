from spec import Case, Record

CASES = [Case(6), Case(5, False, dtype="float64"), Case(1), Case(0)]
WINDOWS = [
    *("hann", "hamming", "blackman", "nuttall", "cosine", "bartlett", "triang", "bohman"),
    *("tukey", ("tukey", 0.8), ("tukey", 0.0), "taylor", ("taylor", 3, 40, False)),
    *(("gaussian", 2.0), ("general_gaussian", 1.5, 2.0), ("general_hamming", 0.7)),
    *(("kaiser", 5.0), ("exponential", None, 2.0)),
]
NAMED = [Case(window, *size) for window in WINDOWS for size in ((6,), (6, False))]

RECORDS = [
    *(Record(f"{name}_window", CASES) for name in ("hann", "blackman", "bartlett")),
    Record("hamming_window", [*CASES, Case(4, True, 0.6, 0.3)]),
    Record("kaiser_window", [*CASES, Case(4, True, 3.0)]),
    Record("get_window", [*NAMED, Case(("exponential", 1, 2.0), 5, dtype="float32")]),
]
