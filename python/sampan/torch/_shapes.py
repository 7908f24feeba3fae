"""Views, and reading and writing by a key."""

from collections.abc import Sequence
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._bridge.arrays import is_array
from sampan._generated import ops
from sampan.torch._arrays import as_numbers
from sampan.torch._forms import Body, node_of, offer, offer_all
from sampan.torch._lifting import METHODS, is_inexact, lift, made_by, sizes
from sampan.torch._promotion import check_fits
from sampan.torch._types import Size


def either(given: tuple[Any, ...], named: Any) -> list[int]:
    """Sizes that came by position or by keyword."""
    if named is not None and given:
        raise TypeError(f"give the sizes once, got {given} and {named}")
    return sizes(given if named is None else (named,))


@offer("reshape")
def reshape(input: Tensor, *given: Any, shape: Sequence[int] | None = None) -> Tensor:
    wanted = either(given, shape)
    # To Paddle a 0 means "as before", and to PyTorch it means 0.
    if 0 not in wanted:
        return ops.reshape(input, wanted)
    if input.size > 0:
        raise RuntimeError(f"reshape: {input.size} elements do not fit the shape {wanted}")
    return paddle.zeros(wanted, input.dtype) + input.sum().astype(input.dtype)


@offer("view", function=False)
def _view(input: Tensor, *given: Any, size: Any = None, dtype: Any = None) -> Tensor:
    if dtype is not None or (given and isinstance(given[0], str)):
        return ops.view_dtype(input.detach(), dtype or given[0])
    wanted = either(given, size)
    return reshape(input, wanted) if 0 in wanted or input.size == 0 else ops.view(input, wanted)


@offer("flatten")
def _flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    flat = ops.flatten(input, start_dim, end_dim)
    return input if flat.ndim == input.ndim else flat


@offer("squeeze")
def _squeeze(input: Tensor, *given: Any, dim: Any = None) -> Tensor:
    if dim is None and not given:
        return ops.squeeze(input)
    axes = either(given, dim)
    is_one = len(given) <= 1 and not isinstance(given[0] if given else dim, (list, tuple))
    node = f"SqueezeBackward{1 if is_one else 2}"
    return made_by(node, ops.squeeze(input, axes) if axes else input[...])


@offer("expand", function=False)
def expand(input: Tensor, *given: Any, size: Any = None) -> Tensor:
    """A view, where Paddle gives a copy."""
    wanted = either(given, size)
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


@offer("as_strided")
def _as_strided(input: Tensor, size: Any, stride: Any, storage_offset: int | None = None) -> Tensor:
    if any(step < 0 for step in stride):
        raise RuntimeError(f"as_strided: strides must not be negative, got {stride}")
    offset = input.offset if storage_offset is None else storage_offset * input.itemsize
    return ops.as_strided(input, size, stride, offset)


@offer("select")
def select(input: Tensor, dim: int, index: int) -> Tensor:
    if input.ndim == 0:
        raise IndexError("select: a 0-D tensor has no axis to index")
    return ops.moveaxis(input, dim, 0)[int(index)]


def _at_least(op: Body) -> Body:
    def at_least(*tensors: Any) -> Any:
        if len(tensors) == 1 and isinstance(tensors[0], Tensor):
            return op(tensors[0])
        return tuple(map(op, sizes(tensors)))

    return at_least


def _broadcast_shapes(*shapes: Any) -> Size:
    return Size(paddle.broadcast_shapes(*([x] if isinstance(x, int) else x for x in shapes)))


def _broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    shape = _broadcast_shapes(*(x.shape for x in tensors))
    return tuple(expand(x, shape) for x in tensors)


offer_all(
    {
        "unsqueeze": lambda input, dim: ops.unsqueeze(input, dim),
        "t": lambda input: ops.t(input),
        "transpose swapdims": lambda input, dim0, dim1: ops.swapaxes(input, dim0, dim1),
        "swapaxes": lambda input, axis0, axis1: ops.swapaxes(input, axis0, axis1),
        "permute": lambda input, *given, dims=None: ops.transpose(input, either(given, dims)),
        "movedim moveaxis": lambda input, source, destination: ops.moveaxis(
            input, source, destination
        ),
        "ravel": lambda input: ops.reshape(ops.contiguous(input), [-1]),
        "unflatten": lambda input, dim, sizes: ops.unflatten(input, dim, sizes),
        "narrow": lambda input, dim, start, length: ops.narrow(input, dim, int(start), length),
        "narrow_copy": lambda input, dim, start, length: input.narrow(dim, start, length).clone(),
        "broadcast_to": lambda input, *given, size=None: expand(input, *given, size=size),
        "numel": lambda input: int(input.size),
    }
)
offer_all(
    {
        "view_as": lambda input, other: _view(input, other.shape),
        "reshape_as": lambda input, other: reshape(input, other.shape),
        "expand_as": lambda input, other: expand(input, other.shape),
        "unfold": lambda input, dimension, size, step: ops.unfold(input, dimension, size, step),
    },
    function=False,
)
offer_all(
    {
        **{f"atleast_{n}d": _at_least(getattr(ops, f"atleast_{n}d")) for n in (1, 2, 3)},
        "broadcast_shapes": _broadcast_shapes,
        "broadcast_tensors": _broadcast_tensors,
    },
    method=False,
)


def _swap(input: Tensor, dim0: int, dim1: int) -> Tensor:
    order = list(range(input.ndim))
    ops.swapaxes(input, dim0, dim1)  # This checks the axes.
    if order:
        order[dim0], order[dim1] = order[dim1], order[dim0]
    return ops.transpose_(input, order)


def _giving_itself(name: str, change: Body) -> Body:
    def changing(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        change(input, *args, **kwargs)
        return made_by(node_of(name), input)

    return changing


_CHANGES: dict[str, Body] = {
    "unsqueeze_": lambda input, dim: ops.unsqueeze_(input, dim),
    "squeeze_": lambda input, dim=None: dim in ((), []) or ops.squeeze_(input, dim),
    "t_": lambda input: ops.t_(input),
    **dict.fromkeys(("transpose_", "swapdims_", "swapaxes_"), _swap),
}
for _name, _change in _CHANGES.items():
    METHODS[_name] = lift(_giving_itself(_name, _change))


def _index_node(parts: tuple[Any, ...]) -> str:
    if any(isinstance(part, (Tensor, list)) or is_array(part) for part in parts):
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


@offer("__getitem__", function=False)
def _getitem(input: Tensor, key: Any) -> Tensor:
    parts = _index(key)
    if input.ndim == 0 and any(type(part) in (int, slice) for part in parts):
        raise IndexError("a 0-D tensor has no axis to index; item() gives its value")
    return made_by(f"{_index_node(parts)}Backward0", input[parts])


@offer("__setitem__", function=False)
def _setitem(input: Tensor, key: Any, value: Any) -> None:
    assign(input, key, value)
    is_by_tensor = _index_node(_index(key)) == "Index"
    made_by("IndexPutBackward0" if is_by_tensor else "CopySlices", input)
