"""Functions whose arguments or results differ between Paddle and PyTorch, in PyTorch's form."""

from collections.abc import Callable, Sequence
from secrets import randbits
from typing import Any, NamedTuple

from sampan._generated import ops
from sampan._tensor import Tensor

__all__ = [
    *("equal", "max", "median", "min", "nanmedian"),
    *("seed", "slogdet", "sort", "split", "unique"),
]
_lazy = ("nn",)


class MinMaxRetType(NamedTuple):
    values: Tensor
    indices: Tensor


class MedianRetType(NamedTuple):
    values: Tensor
    indices: Tensor


class SortRetType(NamedTuple):
    values: Tensor
    indices: Tensor


class SlogdetResult(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


def _written(result: Any, out: Any) -> Any:
    """`result`, which is a tensor or a pair, after it has been copied to `out` if that is given."""
    if out is None:
        return result
    if isinstance(result, Tensor) != isinstance(out, Tensor):
        raise TypeError("out must be one tensor for one result, and a pair for two")
    for target, x in [(out, result)] if isinstance(out, Tensor) else zip(out, result, strict=True):
        ops.write_out(target, x)
    return result


def _extreme(
    name: str,
    of_all: Callable[[Tensor], Tensor],
    position: Callable[[Tensor, int, bool], Tensor],
    of_two: Callable[[Tensor, Tensor], Tensor],
) -> Callable[..., Any]:
    def extreme(
        input: Tensor,
        dim: int | Tensor | None = None,
        keepdim: bool = False,
        *,
        other: Tensor | None = None,
        out: Any = None,
    ) -> Any:
        """Of all elements; of each pair with those of `other`; or along `dim`, with positions."""
        if isinstance(dim, Tensor):
            dim, other = None, dim
        if dim is None:
            if keepdim:
                raise TypeError(f"{name}: keepdim needs a dim")
            return _written(of_all(input) if other is None else of_two(input, other), out)
        if other is not None:
            raise TypeError(f"{name}: give dim or other, not both")
        indices = position(input, dim, True)
        pair = [ops.take_along_axis(input, indices, dim) if input.ndim else input, indices]
        return _written(MinMaxRetType(*(x if keepdim else ops.squeeze(x, dim) for x in pair)), out)

    extreme.__name__ = extreme.__qualname__ = name
    return extreme


min = _extreme("min", ops.min, ops.argmin, ops.minimum)
max = _extreme("max", ops.max, ops.argmax, ops.maximum)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None) -> Any:
    """The lower median of all elements, or along `dim` with its positions."""
    result = ops.median(input, dim, keepdim, "min")
    return _written(result if dim is None else MedianRetType(*result), out)


def nanmedian(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None
) -> Any:
    """`median` of the elements that are not NaN. Where there is none, the position is 0."""
    result = ops.nanmedian(input, dim, keepdim, "min")
    return _written(result if dim is None else MedianRetType(result[0], result[1].clip(0)), out)


def sort(
    input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False, out: Any = None
) -> Any:
    """The sorted elements, and where each came from."""
    settings = (dim, descending, stable)
    return _written(SortRetType(ops.sort(input, *settings), ops.argsort(input, *settings)), out)


def slogdet(x: Tensor, out: Any = None) -> Any:
    """The sign of the determinant, and the logarithm of its magnitude."""
    sign, logabsdet = ops.unbind(ops.slogdet(x))
    return _written(SlogdetResult(sign, ops.real(logabsdet) if x.is_complex() else logabsdet), out)


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct elements, or slices along `dim`."""
    return ops.unique(input, False, return_inverse, return_counts, dim, sorted=sorted)


def split(
    tensor: Tensor, split_size_or_sections: int | Sequence[int], dim: int = 0
) -> tuple[Tensor, ...]:
    """Parts of the given sizes. With one size, only the last part may be smaller."""
    sizes = split_size_or_sections
    if isinstance(sizes, int):
        if sizes <= 0:
            raise ValueError(f"split: the size must be positive, got {sizes}")
        whole, rest = divmod(tensor.shape[dim], sizes)
        sizes = [sizes] * whole + ([rest] if rest or not whole else [])
    if any(size < 0 for size in sizes):
        raise ValueError(f"split: sizes must not be negative, got {sizes}")
    return tuple(ops.split(tensor, sizes, dim))


def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes and values are the same, whatever the dtypes."""
    dtype = ops.result_type([input, other])
    return bool(ops.equal_all(input.astype(dtype), other.astype(dtype)))


def seed() -> int:
    """Restarts the random numbers from a seed that the system picks, and returns that."""
    ops.seed(picked := randbits(63))
    return picked
