"""Products, decompositions and Fourier transforms."""

from typing import Any

import numpy as np
from op_row import RANDOM, rows
from operands import complexes, constant, floats, invertible, lower_triangular, positive_definite

A, B, VECTOR = floats(400, 768), floats(768, 500), floats(768_000)
LEFT, RIGHT = floats(48, 128, 64), floats(48, 64, 128)
N = 200
SQUARE, SYMMETRIC, LOWER = invertible(N), positive_definite(N), lower_triangular(N)
TALL, SIDES, SCALES = floats(300, N), floats(N, 50), constant(N, value=0.002)
PIVOTS = constant(N, value=N, dtype="int32")
REAL, COMPLEX = floats(256, 1024), complexes(256, 1024)


def eigenvalues(values: Any, *_: Any) -> Any:
    return np.sort(abs(values))


ROWS = [
    *rows("matmul mm", A, B),
    *rows("matmul", A.to("float64"), B.to("float64")),
    *rows("matmul", floats(64, 768).to("float16"), B.to("float16"), tolerance=5e-3),
    *rows("matmul", floats(1, 768), floats(768, 3072)),
    *rows("matmul", A, B, gradient=True),
    *rows("bmm", LEFT, RIGHT),
    *rows("addmm", floats(400, 500), A, B),
    *rows("baddbmm", floats(48, 128, 128), LEFT, RIGHT),
    *rows("einsum", "bij,bjk->bik", LEFT, RIGHT),
    *rows("tensordot", A, B, 1),
    *rows("multi_dot", [A, B, floats(500, 20)]),
    *rows("inner vecdot", A, A),
    *rows("dot", VECTOR, VECTOR, tolerance=1e-3),
    *rows("mv", floats(1000, 768), floats(768)),
    *rows("outer", floats(1000), floats(768)),
    *rows("kron", floats(30, 30), floats(30, 30)),
    *rows("cross", floats(100_000, 3), floats(100_000, 3), axis=1),
    *rows("cov corrcoef", A),
    *rows("inverse inv det matrix_exp cond", SQUARE),
    *rows("slogdet", SQUARE, compare=lambda *parts: np.ravel(parts), tolerance=1e-3),
    *rows("lu:lu_factor", SQUARE),
    *rows("matrix_power", SQUARE, 5),
    *rows("solve", SQUARE, SIDES),
    *rows("solve", invertible(600), floats(600, 50)),
    *rows("triangular_solve:solve_triangular", LOWER, SIDES, upper=False),
    *rows("cholesky eigvalsh", SYMMETRIC),
    *rows("cholesky_solve", SIDES, LOWER),
    *rows("cholesky_inverse", LOWER),
    *rows("qr svdvals pinv matrix_rank", TALL),
    *rows("householder_product", TALL, SCALES),
    *rows("ormqr", SQUARE, SCALES, SIDES),
    *rows("lstsq", TALL, floats(300, 50), compare=lambda solution, *_: solution),
    *rows("svd", TALL, full_matrices=False, compare=lambda u, s, vh: u * s @ vh),
    *rows("eigh", SYMMETRIC, compare=lambda w, v: v * w @ v.T, tolerance=1e-3),
    *rows("eig eigvals", invertible(100), compare=eigenvalues),
    *rows("fft ifft fft2 ifft2 fftn ifftn", COMPLEX),
    *rows("fft", complexes(256, 1000)),
    *rows("rfft rfft2 rfftn ihfft ihfft2 ihfftn", REAL),
    *rows("irfft irfft2 irfftn hfft hfft2 hfftn", complexes(256, 513)),
    *rows(
        "stft",
        *(floats(8, 16_000), 400, 160, 400, floats(400)),
        torch=lambda op, *arguments: op(*arguments, return_complex=True),
    ),
    *rows("istft", complexes(8, 201, 101), 400, 160, 400, floats(400, low=0.5, high=1)),
    *rows("lu_solve", SIDES, LOWER, PIVOTS, torch=lambda op, b, lu, pivots: op(lu, pivots, b)),
    *rows("lu_unpack", SQUARE, PIVOTS),
    *rows("svd_lowrank pca_lowrank", A, q=16, tolerance=RANDOM),
]
