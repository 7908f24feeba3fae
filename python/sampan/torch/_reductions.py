"""Reductions and scans along a `dim`."""

from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import Body, named_results, offer, offer_all
from sampan.torch._lifting import is_inexact, made_by, node_name, sizes
from sampan.torch._promotion import as_inexact, need_inexact, promote


def picked(name: str, input: Tensor, indices: Tensor, dim: int, keepdim: bool = True) -> Any:
    """The elements at `indices`, which alone get a gradient, and those indices."""
    if input.ndim == 0:
        return named_results(name, (input.clone(), indices))
    values = ops.take_along_axis(input, indices, dim, False)
    return named_results(name, (x if keepdim else x.squeeze(dim) for x in (values, indices)))


def _widened(input: Tensor, dtype: Any) -> Tensor:
    """Integers add up and multiply in 64 bits."""
    if dtype is None and is_inexact(input):
        return input
    return input.astype(dtype or "int64")


def _narrowed(result: Tensor, x: Tensor, dtype: Any) -> Tensor:
    """Paddle widens a total of integers. Autocast widens one of floats, unless given a dtype."""
    return result if dtype is None and is_inexact(x) else result.astype(x.dtype)


def _fold(name: str) -> Body:
    def fold(input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Any:
        x = _widened(input, dtype)
        if name.endswith("mean"):
            need_inexact(name, x)
        result = _narrowed(getattr(ops, name)(x, dim, keepdim=keepdim), x, dtype)
        if name.startswith("nan"):
            return result
        return made_by(f"{name.title()}Backward{int(dim is not None)}", result)

    return fold


def _scan(name: str) -> Body:
    def scan(input: Tensor, dim: int, *, dtype: Any = None) -> Any:
        x = _widened(input, dtype)
        return _narrowed(getattr(ops, name)(x, dim), x, dtype).reshape(x.shape)

    return scan


def _plain(name: str) -> Body:
    return lambda input, dim=None, keepdim=False: getattr(paddle, name)(input, dim, keepdim)


def _truth(name: str) -> Body:
    def truth(input: Tensor, dim: Any = None, keepdim: bool = False) -> Any:
        is_kept = isinstance(dim, (list, tuple)) and not dim
        result = input.cast("bool") if is_kept else getattr(ops, name)(input, dim, keepdim)
        return result.astype("uint8") if input.dtype is paddle.uint8 else result

    return truth


def _extreme(name: str) -> Body:
    def extreme(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None) -> Any:
        if isinstance(dim, Tensor) and other is None:
            dim, other = None, dim
        if dim is not None and other is not None:
            raise TypeError(f"{name}: give dim or other, not both")
        if dim is not None:
            return picked(name, input, getattr(ops, f"arg{name}")(input, dim, True), dim, keepdim)
        if keepdim:
            raise TypeError(f"{name}: keepdim needs a dim")
        if other is None:
            # PyTorch shares the gradient among ties, as Paddle's amax does.
            return made_by(f"{name.title()}Backward1", getattr(paddle, f"a{name}")(input))
        both = getattr(ops, f"{name}imum")(*promote(input, other))
        return made_by(node_name(f"{name}imum"), both)

    return extreme


def _running(name: str) -> Body:
    return lambda input, dim: named_results(
        name, (x.reshape(input.shape) for x in getattr(ops, name)(input, dim))
    )


def _spread(name: str) -> Body:
    def spread(
        input: Tensor,
        dim: Any = None,
        unbiased: bool | None = None,
        keepdim: bool = False,
        *,
        correction: float | None = None,
    ) -> Any:
        if isinstance(dim, bool):
            dim, unbiased = None, dim
        if unbiased is not None and correction is not None:
            raise TypeError(f"{name}: give unbiased or correction, not both")
        lost = int(unbiased is not False) if correction is None else correction
        op = getattr(paddle, name.removesuffix("_mean"))
        result = op(need_inexact(name, input), dim, keepdim=keepdim, correction=lost)
        return (result, ops.mean(input, dim, keepdim)) if name.endswith("_mean") else result

    return spread


for _body, _names in (
    (_fold, ("sum", "mean", "prod", "nansum", "nanmean")),
    (_plain, ("amax", "amin", "argmax", "argmin")),
    (_truth, ("all", "any")),
    (_extreme, ("max", "min")),
    (_running, ("cummax", "cummin")),
    (_spread, ("var", "std")),
):
    offer_all({name: _body(name) for name in _names})
offer_all({name: _scan(name) for name in ("cumsum", "cumprod")}, in_place=True)
offer_all({name: _spread(name) for name in ("var_mean", "std_mean")}, method=False)
offer_all(
    {
        "aminmax": lambda input, *, dim=None, keepdim=False: named_results(
            "aminmax", (op(input, dim, keepdim) for op in (paddle.amin, paddle.amax)), "min max"
        ),
        "count_nonzero": lambda input, dim=None: ops.count_nonzero(input, dim),
        "logsumexp": lambda input, dim, keepdim=False: ops.logsumexp(
            as_inexact(input), dim, keepdim
        ),
        "logcumsumexp": lambda input, dim: ops.logcumsumexp(input, dim).reshape(input.shape),
        "softmax": lambda input, dim, dtype=None: ops.softmax(input, dim, dtype),
        "log_softmax": lambda input, dim, dtype=None: ops.log_softmax(input, dim, dtype),
    }
)
offer("renorm", in_place=True)(lambda input, p, dim, maxnorm: ops.renorm(input, p, dim, maxnorm))


@offer("norm")
def _norm(
    input: Tensor, p: Any = "fro", dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    x = need_inexact("norm", input if dtype is None else input.astype(dtype))
    if p == "nuc":
        norm = ops.matrix_norm(x, p, (0, 1) if dim is None else dim, keepdim)
        return made_by("SumBackward1", norm)
    return ops.vector_norm(x, 2 if p in ("fro", None) else p, dim, keepdim)


@offer("sum_to_size", function=False)
def _sum_to_size(input: Tensor, *size: Any) -> Tensor:
    shape = sizes(size)
    if shape == input.shape:
        return input
    x = _widened(input, None)
    return ops.reduce_as(x, ops.empty(shape, x.dtype))
