import operator

from spec import FLOATS, REALS, Case, Data, Record, X, nan

SYMBOLS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less_than": operator.lt,
    "less_equal": operator.le,
    "greater_than": operator.gt,
    "greater_equal": operator.ge,
}


def comparison(op, symbol):
    def numpy(x, y):
        return symbol(x.numpy(), y if isinstance(y, int) else y.numpy())

    cases = [
        Case(Data([[1, 2, 3], [3, 2, 1]]), Data([2, 2, 1])),
        Case(X(5), 0.5).where(reference=symbol),
        Case(Data([nan, 1.0]), Data([nan, nan])).where(dtypes=FLOATS, reference=numpy),
        Case(Data([44, 255]), 300).where(dtypes=("uint8",), reference=numpy),
    ]
    return Record(op, cases, REALS, grad=None)


RECORDS = [comparison(op, symbol) for op, symbol in SYMBOLS.items()]
