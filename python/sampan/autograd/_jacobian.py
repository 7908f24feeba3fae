"""Matrices of first and second derivatives, whose rows are computed when they are read."""

from collections.abc import Callable, Sequence
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._modules.namespace import PublicType
from sampan._tensor import Tensor

Tensors = Tensor | Sequence[Tensor]
_ALL = slice(None)


class Jacobian(metaclass=PublicType):
    """Is indexed like a tensor. Each row costs one backward pass, and is then cached.

    Operators and a tensor's other attributes apply to the whole matrix.
    """

    def __init__(self, ys: Tensor, xs: Tensor, is_batched: bool = False) -> None:
        _check("jacobian", ys, xs, is_batched)
        self._ys, self._xs = ys, xs
        self._row_axis = int(is_batched)
        self._rows: dict[int, Tensor] = {}
        self.shape = [*ys.shape, *xs.shape[self._row_axis :]]

    def _row(self, i: int) -> Tensor:
        if i not in self._rows:
            has_rows = self._ys.ndim > self._row_axis
            self._rows[i] = _gradient(self._ys[..., i] if has_rows else self._ys, self._xs)
        return self._rows[i]

    def _stacked(self, rows: Sequence[int]) -> Tensor:
        axis, shape = self._row_axis, self.shape
        if not rows:
            return self._xs.new_zeros([*shape[:axis], 0, *shape[axis + 1 :]])
        return ops.stack([self._row(i) for i in rows], axis)

    # The first read may come within `no_grad`, which would hide the graph from it.
    @GradMode(enabled=True)
    def _select(self, key: tuple[Any, ...]) -> tuple[Tensor, tuple[Any, ...]]:
        """A copy of the rows that `key` reads, and the key that reads the same from that."""
        axis = self._row_axis
        if self._ys.ndim == axis:
            return self._row(0).clone(), key
        rows = range(self.shape[axis])
        if len(key) <= axis or not all(type(part) in (int, slice) for part in key[: axis + 1]):
            return self._stacked(rows), key
        before, chosen, after = key[:axis], key[axis], key[axis + 1 :]
        if isinstance(chosen, slice):
            return self._stacked(rows[chosen]), (*before, _ALL, *after)
        if not -len(rows) <= chosen < len(rows):
            raise IndexError(f"jacobian: row {chosen} is out of range for the shape {self.shape}")
        return self._stacked([rows[chosen]]), (*before, 0, *after)

    def __getitem__(self, key: Any) -> Tensor:
        rows, within = self._select(key if isinstance(key, tuple) else (key,))
        part = rows[within]
        # Paddle gives a lone slice of a [batch, n] matrix an axis for its one row.
        is_one_row = self._row_axis == self._ys.ndim == 1 and self._xs.ndim == 2
        if is_one_row and isinstance(key, slice) and self.shape[1] != 1:
            return part.unsqueeze(1)
        return part

    def _whole(self) -> Tensor:
        return self[_ALL if self.shape else ...]

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len: a 0-D Jacobian has no length")
        return self.shape[0]

    def __getattr__(self, name: str) -> Any:
        # With a tensor's `__array__`, ops would take this for an array and cut its gradient.
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._whole(), name)


def _on_whole(method: str) -> Callable[..., Any]:
    def apply(*operands: Any) -> Any:
        first, *others = (x._whole() if isinstance(x, Jacobian) else x for x in operands)
        return getattr(first, method)(*others)

    return apply


_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul")
_OTHERS = ("eq", "ne", "lt", "le", "gt", "ge", "neg", "bool", "float")
for _name in (*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), *_OTHERS):
    setattr(Jacobian, f"__{_name}__", _on_whole(f"__{_name}__"))


class Hessian(Jacobian):
    """The Jacobian of a gradient."""


def jacobian(ys: Tensors, xs: Tensors, batch_axis: int | None = None) -> Any:
    """The derivatives of `ys` [m] by `xs` [n], as a lazy [m, n] matrix. A scalar adds no axis.

    With `batch_axis=0` all three have a batch axis first. Sequences give tuples, as `[y][x]`.
    """
    is_batched = _is_batched("jacobian", batch_axis)
    return _each(ys, lambda y: _each(xs, lambda x: Jacobian(y, x, is_batched)))


@GradMode(enabled=True)
def hessian(ys: Tensor, xs: Tensors, batch_axis: int | None = None) -> Any:
    """The second derivatives of the number `ys` by `xs` [n], as a lazy [n, n] matrix.

    With `batch_axis=0` all three have a batch axis first. A sequence gives tuples, as `[x][x]`.
    """
    is_batched = _is_batched("hessian", batch_axis)
    if not isinstance(ys, Tensor):
        raise TypeError(f"hessian: ys must be one tensor, got {type(ys).__name__}")
    if any(size != 1 for size in ys.shape[is_batched:]):
        each = " for each sample" if is_batched else ""
        raise ValueError(f"hessian: ys must have one element{each}, got {[*ys.shape]}")
    y = ys.reshape(ys.shape[:is_batched])

    def blocks_of(first: Tensor) -> Any:
        _check("hessian", y, first, is_batched)
        gradient = _gradient(y, first)
        return _each(xs, lambda second: Hessian(gradient, second, is_batched))

    return _each(xs, blocks_of)


def _each(tensors: Tensors, make: Callable[[Tensor], Any]) -> Any:
    return tuple(map(make, tensors)) if isinstance(tensors, Sequence) else make(tensors)


def _is_batched(op: str, batch_axis: int | None) -> bool:
    if batch_axis not in (None, 0):
        raise ValueError(f"{op}: batch_axis must be None or 0, got {batch_axis!r}")
    return batch_axis is not None


def _check(op: str, ys: Tensor, xs: Tensor, is_batched: bool) -> None:
    for name, tensor in (("ys", ys), ("xs", xs)):
        if not isinstance(tensor, Tensor):
            raise TypeError(f"{op}: {name} must hold tensors, got {type(tensor).__name__}")
        if tensor.ndim - is_batched not in (0, 1):
            allowed = "1 or 2 axes with" if is_batched else "0 or 1 axes without"
            raise ValueError(f"{op}: {name} must have {allowed} batch_axis, got {[*tensor.shape]}")
    if is_batched and len(ys) != len(xs):
        raise ValueError(f"{op}: ys has a batch of {len(ys)}, and xs one of {len(xs)}")
    if xs.stop_gradient:
        raise ValueError(f"{op}: set stop_gradient = False on xs before computing ys from it")


def _gradient(y: Tensor, x: Tensor) -> Tensor:
    """That of the sum of `y`. It can be differentiated again, even if it is constant."""
    found = None if y.stop_gradient else ops.grad(y, x, create_graph=True, allow_unused=True)[0]
    gradient = ops.zeros_like(x) if found is None else found
    gradient.stop_gradient = False
    return gradient
