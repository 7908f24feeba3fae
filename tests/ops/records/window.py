from spec import Case, Record

CASES = [Case(6), Case(5, False, dtype="float64"), Case(1), Case(0)]

RECORDS = [
    *(Record(f"{name}_window", CASES) for name in ("hann", "blackman", "bartlett")),
    Record("hamming_window", [*CASES, Case(4, True, 0.6, 0.3)]),
    Record("kaiser_window", [*CASES, Case(4, True, 3.0)]),
]
