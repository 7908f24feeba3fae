"""Views, joins, splits and selection."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._generated import ops
from sampan.torch._arrays import as_numbers
from sampan.torch._lifting import define, is_inexact, made_by, sizes
from sampan.torch._promotion import check_fits, promote


@define(node="ViewBackward0")
def _reshape(input: Tensor, *given: Any, shape: Sequence[int] | None = None) -> Tensor:
    wanted = sizes(given) if shape is None else list(shape)
    # To Paddle a 0 means "as before", and to PyTorch it means 0.
    if 0 not in wanted:
        return input.reshape(wanted)
    if input.size > 0:
        raise RuntimeError(f"reshape: {input.size} elements do not fit the shape {wanted}")
    return paddle.zeros(wanted, input.dtype) + input.sum().astype(input.dtype)


@define(function=False)
def _view(input: Tensor, *shape: Any) -> Tensor:
    view = _reshape(input, *shape)
    if input.size > 0 and view.data_ptr() != input.data_ptr():
        raise RuntimeError("view: the strides of this tensor do not allow that shape; use reshape")
    return view


@define("view_as", function=False, node="ViewBackward0")
def _view_as(input: Tensor, other: Tensor) -> Tensor:
    return _view(input, other.shape)


@define(node="ViewBackward0")
def _flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    flat = paddle.flatten(input, start_dim, end_dim)
    return input if flat.ndim == input.ndim else flat


@define()
def _squeeze(input: Tensor, dim: Any = None) -> Tensor:
    if dim in ((), []):
        return made_by("SqueezeBackward2", input[...])
    return made_by(f"SqueezeBackward{int(dim is not None)}", paddle.squeeze(input, dim))


@define()
def _unsqueeze(input: Tensor, dim: int) -> Tensor:
    return paddle.unsqueeze(input, dim)


@define()
def _t(input: Tensor) -> Tensor:
    return paddle.t(input)


@define("transpose", "swapaxes")
def _transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    return paddle.swapaxes(input, dim0, dim1)


@define()
def _permute(input: Tensor, *given: Any, dims: Sequence[int] | None = None) -> Tensor:
    return paddle.transpose(input, sizes(given) if dims is None else dims)


@define(function=False)
def _expand(input: Tensor, *shape: Any) -> Tensor:
    """A view, where Paddle gives a copy."""
    wanted = sizes(shape)
    added = len(wanted) - input.ndim
    own = [1] * added + list(input.shape)
    full = [old if new == -1 else new for old, new in zip(own, wanted, strict=False)]
    if (
        added < 0
        or -1 in wanted[:added]
        or any(old not in (1, new) for old, new in zip(own, full, strict=True))
    ):
        raise RuntimeError(f"expand: the shape {list(input.shape)} cannot become {wanted}")
    strides = [0] * added + input.strides
    strides = [stride * (old == new) for stride, old, new in zip(strides, own, full, strict=True)]
    try:
        return ops.as_strided(input, full, strides, input.offset)
    except ValueError:  # Its gradient needs a contiguous tensor beneath the view.
        return paddle.expand(input, full)


@define(function=False, node="ExpandBackward0")
def _expand_as(input: Tensor, other: Tensor) -> Tensor:
    return _expand(input, other.shape)


@define(function=False)
def _repeat(input: Tensor, *times: Any) -> Tensor:
    if len(sizes(times)) < input.ndim:
        raise RuntimeError(f"repeat: give {input.ndim} counts or more, got {sizes(times)}")
    return paddle.tile(input, sizes(times))


@define()
def _flip(input: Tensor, dims: Sequence[int]) -> Tensor:
    return paddle.flip(input, dims).clone()


@define("cat", "concat", method=False)
def _cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return paddle.concat(promote(*tensors), dim)


@define(method=False)
def _stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return paddle.stack(promote(*tensors), dim)


@define()
def _split(tensor: Tensor, split_size_or_sections: Any, dim: int = 0) -> tuple[Tensor, ...]:
    total, lengths, node = tensor.shape[dim], split_size_or_sections, "SplitWithSizesBackward0"
    if isinstance(lengths, int):
        lengths, node = (
            [min(lengths, total - i) for i in range(0, total, lengths)] or [0],
            "SplitBackward0",
        )
    if sum(lengths) != total:
        raise RuntimeError(f"split: the sizes must add up to {total}, got {lengths}")
    spans = zip(accumulate(lengths, initial=0), lengths, strict=False)
    return tuple(made_by(node, paddle.narrow(tensor, dim, *span)) for span in spans)


@define()
def _chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    return _split(input, -(-input.shape[dim] // chunks), dim)


@define()
def _unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    return tuple(paddle.unbind(input, dim))


@define()
def _gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    return paddle.take_along_axis(input, index, dim, broadcast=False)


@define()
def _index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    return paddle.index_select(input, index, dim)


@define()
def _masked_select(input: Tensor, mask: Tensor) -> Tensor:
    return paddle.masked_select(input, mask)


@define()
def _nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    found = paddle.nonzero(input)
    return _unbind(found, 1) if as_tuple else found


@define(node="DiagEmbedBackward0")
def _diag(input: Tensor, diagonal: int = 0) -> Tensor:
    return paddle.diag(input, diagonal)


@define()
def _tril(input: Tensor, diagonal: int = 0) -> Tensor:
    return paddle.tril(input, diagonal)


@define()
def _triu(input: Tensor, diagonal: int = 0) -> Tensor:
    return paddle.triu(input, diagonal)


@define()
def _numel(input: Tensor) -> int:
    return int(input.size)


@define()
def _clone(input: Tensor) -> Tensor:
    return input.clone()


@define(function=False, node="CloneBackward0")
def _contiguous(input: Tensor) -> Tensor:
    return input if input.is_contiguous() else input.clone()


def _index_node(parts: tuple[Any, ...]) -> str:
    if any(isinstance(part, (Tensor, list)) for part in parts):
        return "Index"
    steps = [part for part in parts if part is not ... and part != slice(None)] or [slice(None)]
    return {slice: "Slice", type(None): "Unsqueeze"}.get(type(steps[-1]), "Select")


def _index(key: Any) -> tuple[Any, ...]:
    """To PyTorch, a tensor of uint8 is a mask."""
    return tuple(
        part.astype("bool") if isinstance(part, Tensor) and part.dtype is paddle.uint8 else part
        for part in (key if isinstance(key, tuple) else (key,))
    )


def assign(input: Tensor, key: Any, value: Any) -> None:
    if not is_inexact(input):
        check_fits("assign", input.dtype, value)
        value = value.detach() if isinstance(value, Tensor) else value
    input[_index(key)] = as_numbers(value)


@define("__getitem__", function=False)
def _getitem(input: Tensor, key: Any) -> Tensor:
    parts = _index(key)
    if input.ndim == 0 and any(isinstance(part, (int, slice)) for part in parts):
        raise IndexError("a 0-D tensor has no axis to index; item() gives its value")
    return made_by(f"{_index_node(parts)}Backward0", input[parts])


@define("__setitem__", function=False)
def _setitem(input: Tensor, key: Any, value: Any) -> None:
    assign(input, key, value)
    made_by("CopySlices", input)
