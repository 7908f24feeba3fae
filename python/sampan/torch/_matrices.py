"""Diagonals and triangles, and the linear algebra that is older than `torch.linalg`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan._modules.namespace import PublicType
from sampan.torch._complex import conj, real
from sampan.torch._forms import named_results, offer, offer_all
from sampan.torch._lifting import is_inexact, made_by
from sampan.torch._promotion import need_inexact


class LinAlgError(RuntimeError, metaclass=PublicType):
    """A matrix is singular, or not positive definite."""


@contextmanager
def factoring() -> Iterator[None]:
    """The core raises one type of error both for such a matrix and for a wrong shape."""
    try:
        yield
    except ValueError as error:
        if "the matrix is " not in str(error):
            raise
        raise LinAlgError(*error.args) from None


@offer("inverse")
def inverse(input: Tensor) -> Tensor:
    with factoring():
        return ops.inverse(need_inexact("inv", input))


@offer("cholesky")
def cholesky(input: Tensor, upper: bool = False) -> Tensor:
    with factoring():
        return ops.cholesky(need_inexact("cholesky", input), upper)


def slogdet(name: str, input: Tensor) -> Any:
    sign, logabsdet = ops.unbind(ops.slogdet(need_inexact(name, input)))
    return named_results(name, (sign, real(logabsdet)), "sign logabsdet")


@offer("logdet")
def _logdet(input: Tensor) -> Tensor:
    sign, logabsdet = slogdet("logdet", input)
    if input.is_complex():
        return ops.add(ops.log(sign), logabsdet)
    return ops.where(sign < 0, math.nan, logabsdet)


@offer("svd")
def _svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    u, s, vh = ops.svd(need_inexact("svd", input), not (some and compute_uv))
    v = conj(vh.mT)
    return named_results(
        "svd", (u, s, v) if compute_uv else (ops.zeros_like(u), s, ops.zeros_like(v)), "U S V"
    )


@offer("lu_unpack", method=False)
def lu_unpack(
    LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True
) -> Any:
    parts = zip(
        ops.lu_unpack(LU_data, LU_pivots), (unpack_pivots, unpack_data, unpack_data), strict=True
    )
    kept = (x if is_wanted else ops.zeros([0], x.dtype) for x, is_wanted in parts)
    return named_results("lu_unpack", kept, "P L U")


@offer("triangular_solve")
def _triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Any:
    solution = ops.triangular_solve(A, input, upper, transpose, unitriangular)
    coefficients = ops.expand(A, solution.shape[:-2] + A.shape[-2:]).clone()
    return named_results(
        "triangular_solve", (solution, coefficients), "solution cloned_coefficient"
    )


@offer("ormqr")
def _ormqr(
    input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: bool = False
) -> Tensor:
    """Multiplies by the whole square Q. Paddle takes only as many columns as `input` has."""
    *batch, rows, columns = input.shape
    padding = ops.zeros([*batch, rows, max(rows - columns, 0)], input.dtype)
    q = ops.householder_product(ops.concat([input, padding], -1)[..., :rows], input2)
    factor = conj(q.mT) if transpose else q
    return ops.matmul(factor, input3) if left else ops.matmul(input3, factor)


@offer("trace")
def _trace(input: Tensor) -> Tensor:
    if input.ndim != 2:
        raise RuntimeError(f"trace: the tensor must be a matrix, got {list(input.shape)}")
    return ops.trace(input if is_inexact(input) else input.astype("int64"))


@offer("diag")
def _diag(input: Tensor, diagonal: int = 0) -> Tensor:
    if input.ndim == 2:
        return made_by("DiagonalBackward0_copy", ops.diagonal(input, diagonal).clone())
    if input.ndim != 1:
        raise RuntimeError(f"diag: the tensor must have 1 or 2 axes, got {input.ndim}")
    return ops.diag(input, diagonal)


@offer("fill_diagonal_", function=False)
def _fill_diagonal(input: Tensor, fill_value: Any, wrap: bool = False) -> Tensor:
    ops.fill_diagonal_(input, fill_value, 0, wrap)
    return made_by("CopySlices", input)


offer_all(
    {
        "tril": lambda input, diagonal=0: ops.tril(input, diagonal),
        "triu": lambda input, diagonal=0: ops.triu(input, diagonal),
    },
    in_place=True,
)
offer_all(
    {
        "diagonal": lambda input, offset=0, dim1=0, dim2=1: ops.diagonal(input, offset, dim1, dim2),
        "diagflat": lambda input, offset=0: ops.diagflat(input, offset),
        "diag_embed": lambda input, offset=0, dim1=-2, dim2=-1: ops.diag_embed(
            input, offset, dim1, dim2
        ),
        "det": lambda input: ops.det(need_inexact("det", input)),
        "slogdet": lambda input: slogdet("slogdet", input),
        "pinverse": lambda input, rcond=1e-15: ops.pinv(need_inexact("pinverse", input), rcond),
        "matrix_power": lambda input, n: ops.matrix_power(input, n),
        "matrix_exp": lambda input: ops.matrix_exp(need_inexact("matrix_exp", input)),
        "cholesky_solve": lambda input, input2, upper=False: ops.cholesky_solve(
            input, input2, upper
        ),
        "cholesky_inverse": lambda input, upper=False: ops.cholesky_inverse(input, upper),
        "lu": lambda A, pivot=True, get_infos=False: ops.lu(A, pivot)[: 3 if get_infos else 2],
        "lu_solve": lambda input, LU_data, LU_pivots: ops.lu_solve(input, LU_data, LU_pivots),
        "orgqr": lambda input, input2: ops.householder_product(input, input2),
    }
)
offer_all(
    {
        "vander": lambda x, N=None, increasing=False: ops.vander(
            x if is_inexact(x) else x.astype("int64"), N, increasing
        ),
        "svd_lowrank": lambda A, q=6, niter=2, M=None: ops.svd_lowrank(
            A, min(q, *A.shape[-2:]), niter, M
        ),
        "pca_lowrank": lambda A, q=None, center=True, niter=2: ops.pca_lowrank(A, q, center, niter),
    },
    method=False,
)
