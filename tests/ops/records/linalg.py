import numpy as np
import paddle
import scipy.linalg
from spec import FLOATS, INEXACT, Case, Data, Record, X, nan

F64 = ("float64",)
WIDE = ("float64", "complex128")
SINGULAR = Data([[1.0, 2.0], [2.0, 4.0]])
DEFINITE = Data([[[4.0, 1.0, -2.0], [1.0, 3.0, 0.5], [-2.0, 0.5, 5.0]], np.diag([1, 2, 3.0])])
PIVOTS = Data([3, 3, 3], "int32")
SHAPES = ((3, 3), (2, 4, 3), (3, 4), (6, 2), (2, 6), (1, 1), (3, 1), (1, 3))


def from_numpy(function):
    return lambda *args: function(*(x.numpy() if paddle.is_tensor(x) else x for x in args))


def filled(results):
    """Paddle leaves the results that were not asked for without any storage."""
    return [x if x.size else np.zeros(x.shape, str(x.dtype).split(".")[1]) for x in results]


def lstsq(*args, **kwargs):
    return filled(paddle.linalg.lstsq(*args, **kwargs))


RECORDS = [
    Record(
        "triangular_solve",
        [
            Case(X(3, 3), X(3, 2)).where(dtypes=INEXACT),
            Case(X(2, 2, 2), X(2, 1), False, True),
            Case(X(3, 3), X(2, 3, 1), True, False, True),
        ],
        F64,
    ),
    Record(
        "cholesky",
        [
            Case(DEFINITE),
            Case(DEFINITE, True),
            Case(Data([[1.0, nan], [nan, 4.0]])).where(grad=None),
            Case(Data([[4, 1 - 2j], [1 + 2j, 3]], "complex128")).where(
                grad=None, reference=from_numpy(np.linalg.cholesky)
            ),
        ],
        grad="paddle",
    ),
    Record(
        "cholesky_solve",
        [Case(X(2, 3, 1), X(3, 3)), Case(X(2, 2), X(2, 2), True)],
        F64,
        grad="differences",
    ),
    Record(
        "cholesky_inverse",
        [Case(Data([[2.0, 0], [1, 3]])), Case(Data([[2.0, 1], [0, 3]]), True)],
        grad="differences",
    ),
    Record(
        "lu",
        [
            *(Case(X(*shape)) for shape in SHAPES[:3]),
            Case(X(3, 3)).where(dtypes=("complex128",), grad="differences"),
            Case(SINGULAR).where(grad=None),
        ],
        reference=lambda x: paddle.linalg.lu(x, get_infos=True),
    ),
    Record(
        "lu_unpack",
        [Case(X(3, 4), PIVOTS), Case(X(2, 3, 2), Data([[2, 3], [1, 2]], "int32"))],
        F64,
        grad="differences",
    ),
    Record(
        "lu_solve",
        [Case(X(2, 3, 2), X(3, 3), PIVOTS), Case(X(3, 1), X(3, 3), PIVOTS, "T")],
        F64,
        grad="differences",
    ),
    Record(
        "solve",
        [
            Case(X(3, 3), X(3, 2)).where(dtypes=FLOATS),
            Case(X(3, 3), X(3)),
            Case(X(2, 3, 3), X(2, 3)),
            Case(X(2, 2), X(3, 2, 1)),
            Case(X(2, 2), X(3, 2), False),
            Case(X(2, 2), X(2, 1)).where(
                dtypes=("complex128",), grad="differences", reference=from_numpy(np.linalg.solve)
            ),
        ],
        F64,
        conditioning=10,
    ),
    Record("inverse", [Case(X(3, 3)), Case(X(2, 2, 2))], INEXACT, conditioning=10),
    Record("inv", [Case(X(2, 2))]),
    Record(
        "det",
        [
            Case(X(3, 3)),
            Case(X(2, 2, 2)),
            Case(X(2, 0, 0)).where(grad=None),
            Case(SINGULAR).where(grad="differences", dtypes=F64),
        ],
        INEXACT,
    ),
    Record(
        "slogdet",
        [
            Case(X(3, 3)),
            Case(X(3, 2, 2)),
            Case(X(2, 2)).where(dtypes=("complex128",)),
            Case(SINGULAR).where(grad=None),
        ],
        grad="differences",
    ),
    Record(
        "qr",
        [
            *(Case(X(*shape)) for shape in SHAPES[:3]),
            Case(X(3, 2), "complete").where(grad=None),
            Case(X(3, 2), "r").where(
                grad="differences",
                dtypes=F64,
                reference=lambda x, mode: (np.zeros(0), paddle.linalg.qr(x, mode)),
            ),
        ],
        INEXACT,
        conditioning=4,
    ),
    Record(
        "householder_product",
        [Case(X(3, 2), X(2)), Case(X(2, 3, 3), X(2, 2))],
        WIDE,
        reference=lambda x, tau: paddle.linalg.householder_product(x.clone(), tau),
        grad="differences",
    ),
    Record(
        "ormqr",
        [
            Case(X(3, 3), X(3), X(3, 2)),
            Case(X(3, 2), X(2), X(3, 1), True, True),
            Case(X(2, 2), X(2), X(3, 2), False),
        ],
        F64,
        reference=lambda x, *rest: paddle.linalg.ormqr(x.clone(), *rest),
        grad="differences",
    ),
    Record(
        "svd",
        [
            *(Case(X(*shape)) for shape in SHAPES),
            Case(X(7, 7)).where(grad=None),
            Case(X(3, 3)).where(dtypes=("float32",)),
            *(Case(X(*shape), True).where(grad=None) for shape in SHAPES[1:5]),
            Case(X(3, 2)).where(dtypes=("complex128",), grad=None),
            Case(Data(np.eye(3))).where(grad=None),
        ],
        F64,
        conditioning=10,
    ),
    Record(
        "svdvals",
        [
            Case(X(2, 3, 2)),
            Case(X(2, 5)).where(
                dtypes=WIDE, grad="differences", reference=from_numpy(scipy.linalg.svdvals)
            ),
        ],
    ),
    Record(
        "eigh",
        [
            Case(X(2, 2)).where(dtypes=FLOATS),
            Case(X(4, 4)),
            Case(X(2, 3, 3)).where(grad=None),
            Case(X(4, 4), "U"),
            Case(X(7, 7)).where(grad=None),
            Case(X(3, 3)).where(dtypes=("complex128",), grad=None),
            Case(X(3, 3), "U").where(dtypes=("complex128",), grad=None),
        ],
        F64,
        grad="paddle",
        conditioning=10,
    ),
    Record(
        "eigvalsh",
        [Case(X(3, 3)), Case(X(2, 2), "U"), Case(X(2, 3, 3)).where(grad=None)],
        INEXACT,
        grad="paddle",
    ),
    Record(
        "eig",
        [
            Case(Data([[1.0, 2.0], [3.0, 4.0]])).where(dtypes=FLOATS),
            Case(Data([[1.0, -2.0], [3.0, 0.5]])).where(grad="paddle"),
            Case(Data([[2.0, 0, 0], [1, 3, 0], [4, -1, 5]])).where(grad=None),
            Case(Data([[2.0, 1, 0.5], [1, 4, -1], [0.25, -1, 7]])).where(dtypes=FLOATS),
            Case(Data([[1.0, 100.0, 0], [0.01, 2, 0], [3, 4, 5]])).where(grad=None),
            Case(DEFINITE).where(grad=None),
            Case(X(2, 4, 4)).where(grad=None),
        ],
        F64,
        grad="differences",
        conditioning=10,
    ),
    Record("eigvals", [Case(X(2, 2, 2)), Case(X(3, 3))], F64, grad="differences"),
    Record(
        "matrix_rank",
        [
            Case(SINGULAR),
            Case(X(2, 3, 2)),
            Case(DEFINITE, 2.5),
            Case(DEFINITE, Data([0.5, 1.5]), True),
            Case(DEFINITE, rtol=0.5),
            Case(DEFINITE, atol=2.5, rtol=0.1),
            Case(X(2, 0, 3)),
        ],
        grad=None,
    ),
    Record(
        "pinv",
        [
            Case(X(3, 2)).where(dtypes=FLOATS),
            Case(X(2, 2, 3)),
            Case(X(2, 3)).where(
                dtypes=("complex128",), grad="differences", reference=from_numpy(np.linalg.pinv)
            ),
            Case(Data(np.eye(2))).where(grad="differences"),
            Case(X(3, 3), hermitian=True).where(grad="differences"),
            Case(DEFINITE, 0.4).where(grad=None),
        ],
        F64,
        conditioning=10,
    ),
    Record(
        "lstsq",
        [
            Case(X(4, 2), X(4, 1)).where(dtypes=FLOATS),
            Case(X(2, 3, 2), X(2, 3, 2), driver="gelsd"),
            Case(X(3, 2), X(3, 1), driver="gels"),
            Case(X(2, 3), X(2, 1), driver="gelss"),
            Case(SINGULAR, X(2, 1)).where(grad=None),
        ],
        F64,
        reference=lstsq,
        grad="differences",
        conditioning=10,
    ),
    Record(
        "svd_lowrank",
        [Case(X(5, 4), 2), Case(X(4, 3), 2, 1, X(3)), Case(X(4, 3)).where(grad=None)],
        F64,
        grad="differences",
        conditioning=10,
    ),
    Record(
        "pca_lowrank",
        [Case(X(5, 3), 2), Case(X(3, 4), 2, False)],
        F64,
        grad="differences",
        conditioning=10,
    ),
    Record(
        "matrix_power",
        [*(Case(X(2, 2, 2), n) for n in (1, 5, -2)), Case(X(2, 2), 0).where(grad="differences")],
        conditioning=10,
    ),
    Record(
        "matrix_exp",
        [
            Case(X(3, 3)),
            Case(X(2, 2, 2, low=-9, high=1)),
            Case(X(1, 1)),
            Case(X(2, 2, low=0, high=1)),
        ],
        WIDE,
        reference=from_numpy(scipy.linalg.expm),
        grad="differences",
    ),
]
