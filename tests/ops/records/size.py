from spec import Case, Record, X

RECORDS = [
    Record(op, [Case(X(2, 3)), Case(X()), Case(X(0, 2))], ("float32",))
    for op in ("shape", "rank", "numel", "is_empty")
]
