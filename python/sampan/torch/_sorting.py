"""Sorting, ranks, searching and distinct elements."""

from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import Body, named_results, offer, offer_all
from sampan.torch._lifting import made_by
from sampan.torch._promotion import need_inexact, promote
from sampan.torch._reductions import picked


@offer("argsort")
def _argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """Equal elements keep their order, whether or not `stable` asks for that."""
    return ops.argsort(input, dim, descending, True)


@offer("sort")
def _sort(input: Tensor, dim: int = -1, descending: bool = False, stable: Any = None) -> Any:
    pair = picked("sort", input, _argsort(input, dim, descending), dim)
    made_by(f"SortBackward{int(stable is not None)}", pair.values)
    return pair


def _median(name: str) -> Body:
    op = getattr(ops, name)

    def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
        if dim is None:
            if keepdim:
                raise TypeError(f"{name}: keepdim needs a dim")
            return op(input, mode="min")
        # Paddle gives the position -1 where all are NaN.
        pair = picked(name, input, op(input, dim, True, "min")[1].clip(0), dim, keepdim)
        made_by(f"{name.title()}Backward1", pair.values)
        return pair

    return median


def _quantile(name: str) -> Body:
    def quantile(
        input: Tensor,
        q: Any,
        dim: int | None = None,
        keepdim: bool = False,
        *,
        interpolation: str = "linear",
    ) -> Any:
        levels = q.tolist() if isinstance(q, Tensor) else q
        if isinstance(q, Tensor) and (q.ndim > 1 or not q.stop_gradient):
            raise RuntimeError(f"{name}: q must have at most one axis, and need no gradient")
        result = getattr(ops, name)(need_inexact(name, input), levels, dim, keepdim, interpolation)
        # Paddle leaves out the axis of the levels when there is only one.
        return result[None] if isinstance(levels, list) and len(levels) == 1 else result

    return quantile


offer_all(
    {
        **{name: _median(name) for name in ("median", "nanmedian")},
        **{name: _quantile(name) for name in ("quantile", "nanquantile")},
        "msort": lambda input: _sort(input, 0).values,
        "topk": lambda input, k, dim=-1, largest=True, sorted=True: named_results(
            "topk", ops.topk(input, k, dim, largest, sorted)
        ),
        "kthvalue": lambda input, k, dim=-1, keepdim=False: named_results(
            "kthvalue", ops.kthvalue(input, k, dim, keepdim)
        ),
        "mode": lambda input, dim=-1, keepdim=False: named_results(
            "mode", ops.mode(input, dim, keepdim)
        ),
    }
)


def _distinct(input: Tensor, found: Any, has_inverse: bool, dim: int | None) -> Any:
    """Without a `dim`, the inverse has the shape of the input."""
    if isinstance(found, Tensor):
        return found
    if has_inverse and dim is None:
        found = [found[0], found[1].reshape(input.shape), *found[2:]]
    return tuple(found)


@offer("unique")
def _unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """As in PyTorch on a CPU, the result is sorted either way."""
    found = ops.unique(input.detach(), False, return_inverse, return_counts, dim)
    return _distinct(input, found, return_inverse, dim)


@offer("unique_consecutive")
def _unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    found = ops.unique_consecutive(input.detach(), return_inverse, return_counts, dim)
    return _distinct(input, found, return_inverse, dim)


@offer("searchsorted", method=False)
def _searchsorted(
    sorted_sequence: Tensor,
    input: Any,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    if right and side == "left":
        raise RuntimeError("searchsorted: right=True contradicts side='left'")
    sequence, values = promote(sorted_sequence, input)
    return ops.searchsorted(sequence, values, out_int32, right, side, sorter)


@offer("bucketize", method=False)
def _bucketize(
    input: Any, boundaries: Tensor, *, out_int32: bool = False, right: bool = False
) -> Tensor:
    values, sequence = promote(input, boundaries)
    return ops.bucketize(values, sequence, out_int32, right)
