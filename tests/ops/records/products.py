import numpy as np
from spec import FLOATS, INEXACT, NUMBERS, Case, Data, Record, X, nan

F64 = ("float64",)


def numpy_einsum(equation, operands):
    return np.einsum(equation, *(x.numpy() for x in operands))


def einsum(equation, *shapes):
    return Case(equation, [X(*shape) for shape in shapes])


RECORDS = [
    Record("dot", [Case(X(4), X(4)), Case(X(2, 3), X(2, 3))], (*NUMBERS, "int32")),
    Record("vecdot", [Case(X(2, 3), X(3)), Case(X(2, 3), X(2, 1), 0)], INEXACT),
    Record(
        "inner",
        [Case(X(3), X(3)), Case(X(2, 1, 3), X(2, 3)), Case(X(), X(2)), Case(X(1), X(2, 2))],
        F64,
    ),
    Record("outer", [Case(X(2), X(2, 2))], NUMBERS),
    Record("mv", [Case(X(2, 3), X(3))]),
    Record("bmm", [Case(X(2, 2, 3), X(2, 3, 1))]),
    Record(
        "addmm",
        [
            Case(X(2, 2), X(2, 3), X(3, 2)),
            Case(X(2), X(2, 3), X(3, 2), 0.5, 2.0),
            Case(Data([[nan]]), X(1, 2), X(2, 1), 0.0).where(grad=None),
        ],
    ),
    Record(
        "baddbmm",
        [
            Case(X(2, 2, 2), X(2, 2, 3), X(2, 3, 2), 0.5, 2.0),
            Case(X(2, 2), X(2, 3, 1), X(2, 1, 2)),
        ],
        grad="differences",
    ),
    Record("kron", [Case(X(2, 2), X(1, 3)).where(dtypes=NUMBERS), Case(X(2), X(2, 1, 2))], F64),
    Record("cross", [Case(X(3, 3), X(3, 3)), Case(X(3, 3), X(3, 3), -1), Case(X(2, 3), X(2, 3))]),
    Record(
        "multi_dot",
        [
            Case([X(2, 3), X(3, 2)]),
            Case([X(3), X(3, 2), X(2)]),
            Case([X(3, 1), X(1, 3), X(3, 1), X(1, 2)]),
        ],
        F64,
    ),
    Record(
        "tensordot",
        [
            Case(X(2, 2, 3), X(2, 3, 2)).where(dtypes=FLOATS),
            Case(X(2), X(3), 0),
            Case(X(2, 3), X(2, 2), [0]),
            Case(X(2, 3, 2), X(3, 2, 1), [[1, 0], [0, 1]]),
            Case(X(2, 3, 2), X(3, 1, 2), [[1, 2], [0]]),
            Case(X(2, 1), X(3, 2), 1),
        ],
        F64,
    ),
    Record(
        "einsum",
        [
            einsum("ij,jk->ik", (2, 3), (3, 2)).where(dtypes=NUMBERS),
            einsum("ji", (2, 3)),
            einsum("ii", (3, 3)),
            einsum("iji->ji", (2, 3, 2)),
            einsum("ij->", (2, 3)),
            einsum("i, j", (2,), (3,)),
            einsum(",i->i", (), (3,)),
            einsum("bij,bjk->kb", (2, 2, 3), (2, 3, 2)),
            einsum("...ij,...j", (2, 1, 2, 3), (2, 3)),
            einsum("i...->...i", (2, 1, 3)),
            einsum("ij,ij->j", (3, 2), (1, 2)),
            einsum("ij,kl,jk,l->i", (2, 3), (2, 2), (3, 2), (2,)),
            einsum("i,i,i->", (3,), (3,), (3,)),
            einsum("ij,jk", (2, 0), (0, 2)).where(grad=None),
            einsum("i->ii", (3,)).where(reference=lambda _, x: np.diag(x[0].numpy())),
        ],
        F64,
        reference=numpy_einsum,
        grad="differences",
    ),
]
