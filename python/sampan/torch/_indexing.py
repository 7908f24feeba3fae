"""Gathering and scattering by tensors of positions."""

from collections.abc import Sequence
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import offer, offer_all
from sampan.torch._lifting import made_by
from sampan.torch._promotion import check_fits, same_dtype
from sampan.torch._shapes import assign, expand, reshape, select

_REDUCTIONS = ("sum", "prod", "mean", "amax", "amin")


def _positions(name: str, index: Tensor, error: type[Exception] = RuntimeError) -> Tensor:
    """Paddle counts a negative position from the end, and these functions of PyTorch refuse it."""
    if index.size > 0 and index.is_integer() and not index.is_cuda and int(index.min()) < 0:
        raise error(f"{name}: positions must not be negative, got {int(index.min())}")
    return index if index.size else index.astype("int64")


def _vector(name: str, index: Tensor) -> Tensor:
    if index.ndim > 1:
        raise IndexError(f"{name}: index must be a vector, got the shape {list(index.shape)}")
    return ops.atleast_1d(index)


@offer("gather")
def _gather(input: Tensor, dim: int, index: Tensor) -> Any:
    if index.size == 0:
        return reshape(input.flatten()[:0], index.shape)
    x, positions = ops.atleast_1d(input), ops.atleast_1d(_positions("gather", index))
    return reshape(ops.take_along_axis(x, positions, dim, False), index.shape)


@offer("index_select")
def _index_select(input: Tensor, dim: int, index: Tensor) -> Any:
    positions = _vector("index_select", _positions("index_select", index, IndexError))
    if input.ndim == 0:
        return ops.index_select(input[None], positions, dim).reshape([])
    return ops.index_select(input, positions, dim)


@offer("take_along_dim")
def _take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        return ops.take_along_axis(input.flatten(), indices.flatten(), 0)
    return ops.take_along_axis(input, indices, dim)


@offer("nonzero")
def _nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    found = ops.nonzero(ops.atleast_1d(input))
    return tuple(found.unbind(1)) if as_tuple else found[:, : input.ndim]


@offer("nonzero_static")
def _nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    found = _nonzero(input)[:size]
    return ops.concat([found, ops.full([size - len(found), input.ndim], fill_value, "int64")])


@offer("unravel_index", method=False)
def _unravel_index(indices: Tensor, shape: Any) -> tuple[Tensor, ...]:
    lengths = [shape] if isinstance(shape, int) else list(shape)
    if not indices.is_integer():
        raise TypeError(f"unravel_index: indices must be integers, got {indices.dtype.value}")
    flat, coordinates = indices.astype("int64"), []
    for size in reversed(lengths):
        coordinates.append(flat % size)
        flat = flat // size
    return tuple(reversed(coordinates))


def _put(
    name: str, input: Tensor, dim: int, index: Tensor, src: Any, how: str, include_self: bool = True
) -> Any:
    if isinstance(src, Tensor):
        src = ops.atleast_1d(same_dtype(name, input, src)[1])
    else:
        check_fits(name, input.dtype, src)
    if index.size == 0:
        return input.clone()
    x, positions = ops.atleast_1d(input), ops.atleast_1d(_positions(name, index))
    if how in _REDUCTIONS:
        return ops.scatter_reduce(x, dim, positions, src, how, include_self).reshape(input.shape)
    return ops.put_along_axis(x, positions, src, dim, how, True, False).reshape(input.shape)


@offer("scatter", in_place=True)
def _scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    *,
    value: Any = None,
    reduce: str | None = None,
) -> Any:
    if (src is None) == (value is None):
        raise TypeError("scatter: give either src or value")
    if reduce not in (None, "add", "multiply"):
        raise RuntimeError(f"scatter: reduce must be 'add' or 'multiply', got {reduce!r}")
    result = _put("scatter", input, dim, index, value if src is None else src, reduce or "assign")
    return made_by(f"ScatterBackward{int(not isinstance(src, Tensor))}", result)


@offer("scatter_reduce", in_place=True)
def _scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Any:
    if reduce not in _REDUCTIONS:
        raise RuntimeError(f"scatter_reduce: reduce must be one of {_REDUCTIONS}, got {reduce!r}")
    return _put("scatter_reduce", input, dim, index, src, reduce, include_self)


def _spread(name: str, input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """The position of each element of `source`, whose slices go where `index` says."""
    positions, wanted = _vector(name, index), list(ops.atleast_1d(input).shape)
    shape = [1] * len(wanted)
    shape[dim] = wanted[dim] = positions.size
    if ops.atleast_1d(source).shape != wanted:
        raise RuntimeError(f"{name}: source must have the shape {wanted}, got {list(source.shape)}")
    spread: Tensor = expand(reshape(positions, shape), wanted)
    return spread


@offer("index_add", in_place=True)
def _index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1) -> Any:
    terms = source if alpha == 1 else (source * alpha).astype(source.dtype)
    return _put(
        "index_add", input, dim, _spread("index_add", input, dim, index, source), terms, "add"
    )


@offer("index_copy", in_place=True)
def _index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Any:
    positions = _spread("index_copy", input, dim, index, source)
    return _put("index_copy", input, dim, positions, source, "assign")


@offer("index_reduce", in_place=True)
def _index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
) -> Any:
    positions = _spread("index_reduce", input, dim, index, source)
    return _scatter_reduce(input, dim, positions, source, reduce, include_self=include_self)


@offer("index_fill", in_place=True)
def _index_fill(input: Tensor, dim: int, index: Tensor, value: Any) -> Tensor:
    check_fits("index_fill", input.dtype, value)
    filled = ops.index_fill(ops.atleast_1d(input), _vector("index_fill", index), dim, value)
    node = f"IndexFillBackward{int(isinstance(value, Tensor))}"
    return made_by(node, filled if input.ndim else filled.reshape([]))


@offer("index_put", in_place=True)
def _index_put(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    return ops.index_put(input, indices, same_dtype("index_put", input, values)[1], accumulate)


@offer("put", in_place=True)
def _put_flat(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False) -> Any:
    if index.size != source.size:
        raise IndexError(f"put: {index.size} positions need as many values, got {source.size}")
    flat = _index_put(input.flatten(), [index.flatten()], source.flatten(), accumulate)
    return reshape(flat, input.shape)


def _replaced(name: str, input: Tensor, pick: Any, src: Tensor) -> Tensor:
    """A copy of `input`, with `src` in the view that `pick` takes of it."""
    result = input.clone()
    if (view := pick(result)).shape != src.shape:
        raise RuntimeError(f"{name}: src must have the shape {view.shape}, got {list(src.shape)}")
    assign(view, ..., src)
    return result


offer("scatter_add", in_place=True)(
    lambda input, dim, index, src: _put("scatter_add", input, dim, index, src, "add")
)
offer_all(
    {
        "argwhere": lambda input: _nonzero(input),
        "take": lambda input, index: ops.take(input, index),
        "select_scatter": lambda input, src, dim, index: _replaced(
            "select_scatter", input, lambda x: select(x, dim, index), src
        ),
        "slice_scatter": lambda input, src, dim=0, start=None, end=None, step=1: _replaced(
            "slice_scatter",
            input,
            lambda x: x.swapaxes(0, dim)[start:end:step].swapaxes(0, dim),
            src,
        ),
        "diagonal_scatter": lambda input, src, offset=0, dim1=0, dim2=1: _replaced(
            "diagonal_scatter", input, lambda x: ops.diagonal(x, offset, dim1, dim2), src
        ),
    }
)
