"""The Python forms of manipulation ops that take or give more than the core's do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce, wraps
from typing import TYPE_CHECKING, Any

from sampan._bridge.calling import paddle_style
from sampan._generated import ops
from sampan._tensor.base import AnyTensor
from sampan._tensor.data import to_tensor

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor
    from sampan._tensor.typing import DTypeLike, Ints, Operand, TensorLike

Op = Callable[..., Any]


def _gathered(items: tuple[Any, ...]) -> Any:
    """The items of a variadic call, which may also come as one list."""
    return items[0] if len(items) == 1 and isinstance(items[0], (list, tuple)) else items


def _or_pytorch(paddle_form: Op, pytorch_form: Op) -> Op:
    """PyTorch's function of the same name is told apart by its second argument, `dim`."""

    @wraps(paddle_form)
    def either(*args: Any, **kwargs: Any) -> Any:
        has_dim = isinstance(args[1], int) if len(args) > 1 else "dim" in kwargs
        return (pytorch_form if has_dim else paddle_form)(*args, **kwargs)

    return either


@paddle_style()
def _gather_along(input: Tensor, dim: int, index: Tensor) -> Tensor:
    return ops.take_along_axis(input, index, dim, False)


def _scatter_along(put: Op) -> Op:
    @paddle_style()
    def scatter(
        input: Tensor,
        dim: int,
        index: Tensor,
        src: Operand | None = None,
        reduce: str | None = None,
        value: Operand | None = None,
    ) -> Any:
        if (src is None) == (value is None):
            raise TypeError("scatter: give either src or value")
        values = value if src is None else src
        return put(input, index, values, dim, reduce or "assign", True, False)

    return scatter


def _dim_first(add: Op) -> Op:
    @paddle_style()
    def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float = 1) -> Any:
        return add(input, index, dim, source, alpha)

    return index_add


gather = _or_pytorch(ops.gather, _gather_along)
scatter = _or_pytorch(ops.scatter, _scatter_along(ops.put_along_axis))
scatter_ = _or_pytorch(ops.scatter_, _scatter_along(ops.put_along_axis_))
index_add = _or_pytorch(ops.index_add, _dim_first(ops.index_add))
index_add_ = _or_pytorch(ops.index_add_, _dim_first(ops.index_add_))


def transpose(*args: Any, **kwargs: Any) -> Tensor:
    """A view with the axes in the order `perm`, or with the axes `dim0` and `dim1` exchanged."""
    kwargs = {{"dim0": "axis0", "dim1": "axis1"}.get(key, key): kwargs[key] for key in kwargs}
    swaps = "axis1" in kwargs or (len(args) == 3 and hasattr(args[2], "__index__"))
    op: Op = ops.swapaxes if swaps else ops.transpose
    result: Tensor = op(*args, **kwargs)
    return result


swapaxes = swapdims = transpose


@paddle_style(spread=1)
def view(
    x: Tensor,
    shape_or_dtype: Any = None,
    *,
    size: Ints | None = None,
    dtype: DTypeLike | None = None,
) -> Tensor:
    """The memory of `x` under another shape or as another dtype. It never copies."""
    given: list[Any] = [form for form in (shape_or_dtype, size, dtype) if form is not None]
    if len(given) != 1:
        raise TypeError("view: give one shape or one dtype")
    is_shape = isinstance(given[0], (list, tuple, int, AnyTensor))
    return ops.view(x, given[0]) if is_shape else ops.view_dtype(x, given[0])


@paddle_style()
def nonzero(x: TensorLike, as_tuple: bool = False) -> Any:
    """The coordinates of the nonzero elements: a row for each, or a tensor for each axis."""
    rows = ops.nonzero(x)
    if not as_tuple:
        return rows
    # Paddle 2 leaves each of them a column.
    return tuple(ops.split(rows, rows.shape[1], 1) if ops.get_dialect() == 2 else rows.unstack(1))


@paddle_style()
def where(condition: TensorLike, x: Operand | None = None, y: Operand | None = None) -> Any:
    """`x` where `condition` holds and `y` elsewhere. Without them, where it holds."""
    if x is None and y is None:
        return nonzero(condition, as_tuple=True)
    if x is None or y is None:
        raise ValueError("where: give both x and y, or neither")
    return ops.where(condition, x, y)


@paddle_style()
def where_(condition: TensorLike, x: Tensor | None = None, y: Tensor | None = None) -> Tensor:
    """`where`, written back into `x`."""
    if not isinstance(x, AnyTensor) or not isinstance(y, AnyTensor):
        raise ValueError("where_: x and y must both be tensors")
    x[...] = ops.where(condition, x, y)
    return x


@paddle_style()
def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """A copy of `x`, which `output` comes to hold if it is given."""
    if isinstance(x, (int, float, list, tuple)):
        # Paddle reads these through NumPy, so floats keep their 64 bits.
        items = [x] if isinstance(x, (int, float)) else x
        x = to_tensor(items)
        if x.is_floating_point() or x.is_complex():
            x = to_tensor(items, "complex128" if x.is_complex() else "float64")
    result = ops.assign(x, output)
    return result if output is None else output


@paddle_style()
def meshgrid(*args: Any, indexing: str | None = None) -> list[Tensor]:
    """Each vector repeated over the grid that they span together."""
    return ops.meshgrid(_gathered(args), "ij" if indexing is None else indexing)


def broadcast_shapes(*shapes: Sequence[int]) -> list[int]:
    """The shape to which tensors of all these shapes broadcast."""
    return reduce(ops.broadcast_shape, shapes, list[int]())


def _on_each(op: Op) -> Op:
    """Takes any number of tensors, or of anything that `to_tensor` takes."""

    @wraps(op)
    @paddle_style()
    def on_each(*inputs: Any) -> Any:
        if any(isinstance(item, AnyTensor) for item in _gathered(inputs)):
            inputs = _gathered(inputs)
        results = [op(x if isinstance(x, AnyTensor) else to_tensor(x)) for x in inputs]
        return results[0] if len(results) == 1 else results

    return on_each


atleast_1d = _on_each(ops.atleast_1d)
atleast_2d = _on_each(ops.atleast_2d)
atleast_3d = _on_each(ops.atleast_3d)

__all__ = [
    "assign",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_shapes",
    "gather",
    "index_add",
    "index_add_",
    "meshgrid",
    "nonzero",
    "scatter",
    "scatter_",
    "swapaxes",
    "swapdims",
    "transpose",
    "view",
    "where",
    "where_",
]


class Manipulation:
    """Most of the same functions, as methods of `Tensor`."""

    atleast_1d = atleast_1d
    atleast_2d = atleast_2d
    atleast_3d = atleast_3d
    broadcast_shapes = broadcast_shapes
    gather = gather
    index_add = index_add
    index_add_ = index_add_
    nonzero = nonzero
    scatter = scatter
    scatter_ = scatter_
    swapaxes = swapaxes
    swapdims = swapdims
    transpose = transpose
    view = view
    where = where
    where_ = where_
    # Paddle lists these as methods too, although their first parameter is not a tensor.
    block_diag = ops.block_diag
    broadcast_shape = ops.broadcast_shape
    broadcast_tensors = ops.broadcast_tensors
    concat = ops.concat
    multiplex = ops.multiplex
    stack = ops.stack
