"""Histograms, covariances, and differences and integrals of samples."""

import math
from typing import Any

from sampan import Tensor
from sampan._functions.formulas import slope
from sampan._generated import ops
from sampan.torch._forms import Body, named_results, offer, offer_all
from sampan.torch._promotion import as_inexact, need_inexact, promote


@offer("bincount")
def _bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    if weights is not None and weights.dtype.value != "float32":
        weights = weights.astype("float64")
    return ops.bincount(input.astype("int64") if input.is_integer() else input, weights, minlength)


@offer("histc")
def _histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    return ops.histogram(need_inexact("histc", input).detach(), bins, min, max).astype(input.dtype)


def _edges(x: Tensor, bins: Any, ends: Any) -> Any:
    """Paddle finds the edges in float32, which can leave the largest element outside."""
    if isinstance(bins, Tensor):
        if ends is not None:
            raise TypeError("histogram: give edges or a range, not both")
        return bins.clone()
    low, high = ends or ((x.min().item(), x.max().item()) if x.size else (0, 1))
    if bins <= 0 or not -math.inf < low <= high < math.inf:
        raise RuntimeError(f"histogram: {low} to {high} cannot be divided into {bins} bins")
    margin = 0.5 * (low == high)
    return ops.linspace(low - margin, high + margin, bins + 1, "float64").astype(x.dtype)


@offer("histogramdd", method=False)
def _histogramdd(
    input: Tensor, bins: Any, range: Any = None, weight: Any = None, density: bool = False
) -> Any:
    columns = need_inexact("histogramdd", input).detach().unbind(-1)
    each = [bins] * len(columns) if isinstance(bins, int) else bins
    ranges = (
        [None] * len(columns) if range is None else [*zip(range[::2], range[1::2], strict=True)]
    )
    if not len(columns) == len(each) == len(ranges):
        raise RuntimeError(f"histogramdd: bins and range must describe {len(columns)} coordinates")
    edges = tuple(map(_edges, columns, each, ranges))
    counts = ops.histogramdd(input.detach(), edges, None, density, weight)[0]
    return named_results("histogramdd", (counts.astype(input.dtype), edges), "hist bin_edges")


@offer("histogram")
def _histogram(
    input: Tensor, bins: Any = 100, *, range: Any = None, weight: Any = None, density: bool = False
) -> Any:
    weights = None if weight is None else weight.flatten()
    counts, edges = _histogramdd(input.reshape([-1, 1]), [bins], range, weights, density)
    return named_results("histogram", (counts, edges[0]), "hist bin_edges")


@offer("cov")
def _cov(input: Tensor, *, correction: int = 1, fweights: Any = None, aweights: Any = None) -> Any:
    if correction not in (0, 1):
        raise NotImplementedError(f"cov: correction must be 0 or 1 in Sampan, got {correction}")
    return ops.cov(as_inexact(input), True, bool(correction), fweights, aweights)


@offer("diff")
def _diff(
    input: Tensor, n: int = 1, dim: int = -1, prepend: Any = None, append: Any = None
) -> Tensor:
    parts = [x for x in (prepend, input, append) if x is not None]
    return ops.diff(ops.concat(promote(*parts), dim), n, dim) if n else input.clone()


def _integral(op: Body) -> Body:
    def integral(y: Tensor, x: Tensor | None = None, *, dx: Any = None, dim: int = -1) -> Any:
        if x is None:
            return op(as_inexact(y), None, dx, dim)
        return op(*promote(y, x, inexact=True), dx, dim)

    return integral


def _coordinates(x: Tensor, axis: int, spacing: Any) -> Tensor:
    if isinstance(spacing, Tensor) and spacing.ndim > 0:
        if spacing.shape != [x.shape[axis]]:
            got = list(spacing.shape)
            raise RuntimeError(f"gradient: axis {axis} needs {x.shape[axis]} positions, got {got}")
        return spacing.astype(x.dtype)
    return ops.arange(x.shape[axis]).astype(x.dtype) * (1 if spacing is None else spacing)


@offer("gradient", method=False)
def _gradient(input: Tensor, *, spacing: Any = None, dim: Any = None, edge_order: int = 1) -> Any:
    axes = range(input.ndim) if dim is None else [dim] if isinstance(dim, int) else dim
    spacings = spacing if isinstance(spacing, (list, tuple)) else [spacing] * len(axes)
    if len(spacings) != len(axes):
        raise RuntimeError(f"gradient: give {len(axes)} spacings, got {len(spacings)}")
    if edge_order not in (1, 2) or any(input.shape[axis] <= edge_order for axis in axes):
        raise RuntimeError("gradient: edge_order must be 1 or 2, and less than each axis's size")
    x = as_inexact(input)
    return tuple(
        slope(x.moveaxis(axis, -1), _coordinates(x, axis, step), edge_order).moveaxis(-1, axis)
        for axis, step in zip(axes, spacings, strict=True)
    )


offer("corrcoef")(lambda input: ops.corrcoef(as_inexact(input)))
offer_all(
    {
        "trapezoid trapz": _integral(ops.trapezoid),
        "cumulative_trapezoid": _integral(ops.cumulative_trapezoid),
    },
    method=False,
)
