"""Reductions, scans and sorting, along a `dim`."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import define, made_by, node_name
from sampan.torch._promotion import promote


@cache
def _pair_type(name: str) -> Any:
    def show(pair: Any) -> str:
        return f"torch.return_types.{name}(\nvalues={pair.values!r},\nindices={pair.indices!r})"

    return type(name, (namedtuple("Pair", ("values", "indices")),), {"__repr__": show})


def _picked(name: str, input: Tensor, indices: Tensor, dim: int, keepdim: bool = True) -> Any:
    """The elements at `indices`, which alone get a gradient, and those indices."""
    values = paddle.take_along_axis(input, indices, dim, broadcast=False)
    pair = (x if keepdim else x.squeeze(dim) for x in (values, indices))
    return _pair_type(name)(*pair)


def _widened(input: Tensor, dtype: Any) -> Tensor:
    """Integers add up and multiply in 64 bits."""
    is_exact = not (input.is_floating_point() or input.is_complex())
    return input.astype(dtype or ("int64" if is_exact else input.dtype))


def _need_floats(name: str, input: Tensor) -> Tensor:
    if not (input.is_floating_point() or input.is_complex()):
        raise NotImplementedError(f"{name}: the dtype must be a float one, got {input.dtype.value}")
    return input


def _fold(name: str) -> Callable[..., Tensor]:
    def fold(input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Any:
        x = _widened(input, dtype)
        if name == "mean":
            _need_floats(name, x)
        result = getattr(paddle, name)(x, dim, keepdim=keepdim).astype(x.dtype)
        return made_by(f"{name.title()}Backward{int(dim is not None)}", result)

    return fold


def _scan(name: str) -> Callable[..., Tensor]:
    def scan(input: Tensor, dim: int, *, dtype: Any = None) -> Any:
        x = _widened(input, dtype)
        return getattr(paddle, name)(x, dim).astype(x.dtype)

    return scan


def _plain(name: str) -> Callable[..., Tensor]:
    return lambda input, dim=None, keepdim=False: getattr(paddle, name)(input, dim, keepdim)


def _extreme(name: str) -> Callable[..., Any]:
    def extreme(input: Tensor, dim: Any = None, keepdim: bool = False) -> Any:
        if keepdim and (dim is None or isinstance(dim, Tensor)):
            raise TypeError(f"{name}: keepdim needs a dim")
        if dim is None:
            # PyTorch shares the gradient among ties, as Paddle's amax does.
            return made_by(f"{name.title()}Backward1", getattr(paddle, f"a{name}")(input))
        if isinstance(dim, Tensor):
            both = getattr(paddle, f"{name}imum")(*promote(input, dim))
            return made_by(node_name(f"{name}imum"), both)
        return _picked(name, input, getattr(paddle, f"arg{name}")(input, dim, True), dim, keepdim)

    return extreme


def _spread(name: str) -> Callable[..., Tensor]:
    def spread(
        input: Tensor,
        dim: Any = None,
        unbiased: bool = True,
        keepdim: bool = False,
        *,
        correction: float | None = None,
    ) -> Tensor:
        if isinstance(dim, bool):
            dim, unbiased = None, dim
        lost = int(unbiased) if correction is None else correction
        x = _need_floats(name, input)
        result: Tensor = getattr(paddle, name)(x, dim, keepdim=keepdim, correction=lost)
        return result

    return spread


for _body, _names in (
    (_fold, ("sum", "mean", "prod")),
    (_scan, ("cumsum", "cumprod")),
    (_plain, ("amax", "amin", "argmax", "argmin", "all", "any", "logsumexp")),
    (_extreme, ("max", "min")),
    (_spread, ("var", "std")),
):
    for _name in _names:
        define(_name)(_body(_name))


@define()
def _median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    if dim is None:
        if keepdim:
            raise TypeError("median: keepdim needs a dim")
        return paddle.median(input, mode="min")
    pair = _pair_type("median")(*paddle.median(input, dim, keepdim, mode="min"))
    made_by("MedianBackward1", pair.values)
    return pair


@define(node="LinalgVectorNormBackward0")
def _norm(input: Tensor, p: Any = "fro", dim: Any = None, keepdim: bool = False) -> Tensor:
    order = 2 if p in ("fro", None) else p
    return paddle.linalg.vector_norm(_need_floats("norm", input), order, dim, keepdim)


@define()
def _argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    return paddle.argsort(input, dim, descending, stable)


@define()
def _sort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = True) -> Any:
    return _picked("sort", input, _argsort(input, dim, descending, stable), dim)


@define()
def _topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    return _pair_type("topk")(*paddle.topk(input, k, dim, largest, sorted))


@define()
def _softmax(input: Tensor, dim: int) -> Tensor:
    return ops.softmax(input, dim)


@define()
def _log_softmax(input: Tensor, dim: int) -> Tensor:
    return ops.log_softmax(input, dim)
