from spec import Case, Record

RECORDS = [
    Record("rand", [Case([2, 3]), Case([3], "float64")]),
    Record("uniform", [Case([4]), Case([3], "float64", 2.0, 5.0)]),
    Record("randn", [Case([5]), Case([4], "float64")]),
    Record("randint", [Case(10), Case(-5, 5, [6]), Case(0, 2**31 - 1, [3], "int32")]),
    Record("randperm", [Case(1), Case(7), Case(10), Case(4, "float32")]),
]
