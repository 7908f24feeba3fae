import numpy as np
from spec import Case, Data, Record, X, ints, mask

s = np.s_
KEYS = [
    s[1,],
    s[:, -1],
    s[..., ::-2],
    s[None, 1:, None],
    s[:, 2:0:-1, 1],
    s[5:, :],
    s[[1, 1, 0],],
    s[:, ints([[2, 0], [-1, 1]])],
    s[[0, 1], :, [1, 0]],
    s[0, :, [1, 0]],
    s[:, 1, [1, 0]],
    s[:, ints([[0], [2]]), ints([0, 1])],
    s[mask(2, 3),],
    s[:, Data([True, False, True], "bool"), 1],
    s[True, 0],
]


def read(x, key):
    return x[key].detach()


def write(x, key, value):
    x[key] = np.array(value, "float64") if isinstance(value, list) else value
    return x


RECORDS = [
    Record("index", [Case(X(2, 3, 2), key) for key in KEYS], ("float64",), read, "differences"),
    Record(
        "assign_index_",
        [
            *(Case(X(2, 3, 2), key, X()) for key in KEYS),
            Case(X(2, 3), s[:, 1:], X(2)),
            Case(X(2, 3), s[0,], [1, 2, 3]),
            Case(X(2, 3), s[0,], X(1, 3)),
            Case(X(3, 2), s[[2, 0, 2],], X(3, 2)),
            Case(X(2, 3, 2), s[[0, 1], :, [1, 0]], X(2, 3)),
        ],
        ("float64",),
        write,
        "differences",
    ),
    Record("index_select", [Case(X(3, 2), ints([2, 0, 2])), Case(X(2, 3), ints([1]), -1)]),
    Record("where", [Case(mask(2, 3), X(3), X(2, 1))], ("float64", "int64")),
]
