"""Linear algebra."""

import math
from functools import partial
from typing import Any

from sampan import Tensor, finfo
from sampan._generated import ops
from sampan.torch import _matrices, _products
from sampan.torch._complex import conj
from sampan.torch._forms import Body, lift_all, named_results
from sampan.torch._lifting import FUNCTIONS, is_inexact
from sampan.torch._matrices import LinAlgError as LinAlgError
from sampan.torch._promotion import need_inexact, same_dtype


def _floats(name: str, A: Tensor, dtype: Any = None) -> Tensor:
    return need_inexact(f"linalg.{name}", A if dtype is None else A.astype(dtype))


def _nothing(like: Tensor) -> Tensor:
    """What PyTorch gives for a result that was not asked for."""
    return ops.zeros([0], like.dtype)


def _holds_vectors(A: Tensor, B: Tensor) -> bool:
    return B.ndim == 1 or (B.ndim == A.ndim - 1 and B.shape == A.shape[:-1])


def _solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    same_dtype("linalg.solve", _floats("solve", A), B)
    with _matrices.factoring():
        if left and _holds_vectors(A, B):
            return ops.solve(A, B[..., None])[..., 0]
        return ops.solve(A, B, left)


def _solve_triangular(
    A: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    solution = ops.triangular_solve(A, B if left else B.mT, upper, not left, unitriangular)
    return solution if left else solution.mT


def _lu_solve(
    LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False
) -> Any:
    if left:
        return ops.lu_solve(B, LU, pivots, "C" if adjoint else "N")
    return conj(_lu_solve(LU, pivots, conj(B.mT), adjoint=not adjoint).mT)


def _checked(name: str, results: Any, fields: str, info: Tensor, check_errors: bool) -> Any:
    """The results of a function that reports a failure in `info`, unless asked to raise it."""
    if check_errors and info.any():
        raise LinAlgError(f"linalg.{name}: the factoring failed, with info {info.tolist()}")
    return named_results(f"linalg_{name}", (*results, info.astype("int32")), f"{fields} info")


def _lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> Any:
    packed, pivots, info = ops.lu(_floats("lu_factor", A), pivot)
    return _checked("lu_factor_ex", (packed, pivots), "LU pivots", info, check_errors)


def _lu_factor(A: Tensor, *, pivot: bool = True) -> Any:
    factors = _lu_factor_ex(A, pivot=pivot, check_errors=True)
    return named_results("linalg_lu_factor", factors[:2], "LU pivots")


def _where_sound(op: Body, A: Tensor, info: Tensor) -> Tensor:
    """`op` of each matrix whose `info` is 0, and NaN for the others."""
    is_sound = (info == 0)[..., None, None]
    sound = ops.where(is_sound, A, ops.eye(A.shape[-1], None, A.dtype))
    return ops.where(is_sound, op(sound), math.nan)


def _inv_ex(A: Tensor, *, check_errors: bool = False) -> Any:
    info = _lu_factor_ex(A.detach()).info
    return _checked("inv_ex", [_where_sound(ops.inverse, A, info)], "inverse", info, check_errors)


def _cholesky_ex(A: Tensor, *, upper: bool = False, check_errors: bool = False) -> Any:
    """`info` is the order of the first leading minor that is not positive definite."""
    info = ops.zeros(A.shape[:-2], "int32")
    try:
        factor = _matrices.cholesky(A, upper)
    except LinAlgError:
        for order in range(A.shape[-1], 0, -1):
            least = ops.eigvalsh(A.detach()[..., :order, :order], "U" if upper else "L")[..., 0]
            info = ops.where(least > 0, info, order)
        factor = _where_sound(lambda x: _matrices.cholesky(x, upper), A, info)
    return _checked("cholesky_ex", [factor], "L", info, check_errors)


def _lu(A: Tensor, *, pivot: bool = True) -> Any:
    packed, pivots, _ = ops.lu(_floats("lu", A), pivot)
    return named_results("linalg_lu", ops.lu_unpack(packed, pivots), "P L U")


def _qr(A: Tensor, mode: str = "reduced") -> Any:
    q, r = ops.qr(_floats("qr", A), mode)
    return named_results("linalg_qr", (_nothing(A) if mode == "r" else q, r), "Q R")


def _lstsq(A: Tensor, B: Tensor, rcond: float | None = None, *, driver: str | None = None) -> Any:
    same_dtype("linalg.lstsq", _floats("lstsq", A), B)
    is_vector = _holds_vectors(A, B)
    sides = B[..., None] if is_vector else B
    solution, residuals, rank, singular_values = ops.lstsq(A, sides, rcond, driver)
    found = (solution[..., 0] if is_vector else solution, residuals, rank.astype("int64"))
    fields = "solution residuals rank singular_values"
    return named_results("linalg_lstsq", (*found, singular_values.detach()), fields)


def _pinv(
    A: Tensor, rcond: Any = None, hermitian: bool = False, *, atol: Any = None, rtol: Any = None
) -> Tensor:
    if rcond is not None and (atol is not None or rtol is not None):
        raise TypeError("linalg.pinv: give rcond, or atol and rtol, not both")
    cutoff = rtol if rcond is None else rcond
    if cutoff is None:
        usual = finfo(_floats("pinv", A).dtype).eps * max(A.shape[-2:])
        cutoff = usual if atol is None else usual * (ops.to_tensor(atol) <= 0).astype("float64")
    if atol is not None and A.size > 0:
        # The core's cutoff is a fraction of the largest singular value.
        spectrum = ops.abs(ops.eigvalsh(A.detach())) if hermitian else ops.svdvals(A.detach())
        cutoff = ops.fmax(ops.divide(atol, spectrum.max(-1)), cutoff)
    return ops.pinv(_floats("pinv", A), cutoff, hermitian)


def _norm(
    input: Tensor, ord: Any = None, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    x = _floats("norm", input, dtype)
    if dim is None and ord is None:
        return ops.vector_norm(x, 2, None, keepdim)
    axes = list(range(x.ndim)) if dim is None else [dim] if isinstance(dim, int) else dim
    if len(axes) == 2:
        return ops.matrix_norm(x, "fro" if ord is None else ord, axes, keepdim)
    if len(axes) != 1 or isinstance(ord, str):
        raise RuntimeError(f"linalg.norm: there is no norm of order {ord} over the axes {axes}")
    return ops.vector_norm(x, 2 if ord is None else ord, axes, keepdim)


def _vander(x: Tensor, *, N: int | None = None) -> Any:
    columns = ops.atleast_1d(x).shape[-1] if N is None else N
    if columns < 2:
        raise RuntimeError(f"linalg.vander: N must be at least 2, got {columns}")
    powers = ops.vander((x if is_inexact(x) else x.astype("int64")).flatten(), columns, True)
    return powers.reshape([*ops.atleast_1d(x).shape, columns])


def _as_square(name: str, A: Tensor, rows: int) -> Tensor:
    if rows * rows != A.size:
        raise RuntimeError(f"linalg.{name}: {list(A.shape)} is no square matrix of {rows} rows")
    return A.reshape([rows, rows])


def _tensorinv(A: Tensor, ind: int = 2) -> Any:
    if ind <= 0:
        raise RuntimeError(f"linalg.tensorinv: ind must be positive, got {ind}")
    inverse = _matrices.inverse(_as_square("tensorinv", A, math.prod(A.shape[:ind])))
    return inverse.reshape([*A.shape[ind:], *A.shape[:ind]])


def _tensorsolve(A: Tensor, B: Tensor, dims: Any = None) -> Tensor:
    moved = ops.moveaxis(A, dims, range(-len(dims), 0)) if dims else A
    solution = _solve(_as_square("tensorsolve", moved, B.size), B.flatten())
    return solution.reshape(moved.shape[B.ndim :])


def _eigen(name: str, results: Any) -> Any:
    return named_results(f"linalg_{name}", results, "eigenvalues eigenvectors")


_table: dict[str, Body] = {
    "cholesky": lambda A, *, upper=False: _matrices.cholesky(A, upper),
    "cholesky_ex": _cholesky_ex,
    "cond": lambda A, p=None: ops.cond(_floats("cond", A), p),
    "cross": lambda input, other, *, dim=-1: _products.cross(input, other, dim),
    "det": lambda A: ops.det(_floats("det", A)),
    "diagonal": lambda A, *, offset=0, dim1=-2, dim2=-1: ops.diagonal(A, offset, dim1, dim2),
    "eig": lambda A: _eigen("eig", ops.eig(_floats("eig", A))),
    "eigh": lambda A, UPLO="L": _eigen("eigh", ops.eigh(_floats("eigh", A), UPLO.upper())),
    "eigvals": lambda A: ops.eigvals(_floats("eigvals", A)),
    "eigvalsh": lambda A, UPLO="L": ops.eigvalsh(_floats("eigvalsh", A), UPLO.upper()),
    "householder_product": lambda A, tau: ops.householder_product(A, tau),
    "inv": lambda A: _matrices.inverse(A),
    "inv_ex": _inv_ex,
    "lstsq": _lstsq,
    "lu": _lu,
    "lu_factor": _lu_factor,
    "lu_factor_ex": _lu_factor_ex,
    "lu_solve": _lu_solve,
    "matrix_exp": lambda A: ops.matrix_exp(_floats("matrix_exp", A)),
    "matrix_norm": lambda A, ord="fro", dim=(-2, -1), keepdim=False, *, dtype=None: ops.matrix_norm(
        _floats("matrix_norm", A, dtype), ord, dim, keepdim
    ),
    "matrix_power": lambda A, n: ops.matrix_power(A, n),
    "matrix_rank": lambda A, tol=None, hermitian=False, *, atol=None, rtol=None: ops.matrix_rank(
        _floats("matrix_rank", A), tol, hermitian, atol, rtol
    ).astype("int64"),
    "multi_dot": lambda tensors: _products.multi_dot(tensors),
    "norm": _norm,
    "pinv": _pinv,
    "qr": _qr,
    "slogdet": lambda A: _matrices.slogdet("linalg_slogdet", A),
    "solve": _solve,
    "solve_triangular": _solve_triangular,
    "svd": lambda A, full_matrices=True: named_results(
        "linalg_svd", ops.svd(_floats("svd", A), full_matrices), "U S Vh"
    ),
    "svdvals": lambda A: ops.svdvals(_floats("svdvals", A)),
    "tensorinv": _tensorinv,
    "tensorsolve": _tensorsolve,
    "vander": _vander,
    "vecdot": lambda x, y, *, dim=-1: _products.multiplied(
        "linalg.vecdot", partial(ops.vecdot, axis=dim), x, y
    ),
    "vector_norm": lambda x, ord=2, dim=None, keepdim=False, *, dtype=None: ops.vector_norm(
        _floats("vector_norm", x, dtype), ord, dim, keepdim
    ),
}

globals().update(lift_all("linalg_", _table), matmul=FUNCTIONS["matmul"])
__all__ = sorted([*_table, "LinAlgError", "matmul"])
