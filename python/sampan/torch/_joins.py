"""Joining, splitting, repeating and turning."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import Body, offer, offer_all
from sampan.torch._lifting import made_by, sizes
from sampan.torch._promotion import same_dtype
from sampan.torch._shapes import either, reshape


def _joined(name: str, tensors: Sequence[Tensor]) -> list[Tensor]:
    """The tensors in their common dtype, in which even one without axes has a say."""
    if not isinstance(tensors, (list, tuple)) or not all(isinstance(x, Tensor) for x in tensors):
        raise TypeError(f"{name}: tensors must be a list or tuple of tensors")
    if not tensors:
        raise RuntimeError(f"{name}: give at least one tensor")
    dtype, *others = set(map(ops.element_type, tensors))
    for other in others:
        dtype = ops.common_dtype(dtype, other)
    return [x.astype(dtype) for x in tensors] if others else list(tensors)


@offer("cat concat concatenate", method=False)
def _cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """An empty vector joins tensors of any shape, so that a loop can start from one."""
    parts = _joined("cat", tensors)
    kept = [x for x in parts if ops.shape_of(x) != [0]]
    return ops.concat(kept, dim) if kept else ops.concat(parts)


@offer("stack", method=False)
def _stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    return ops.stack(_joined("stack", tensors), dim)


@offer("combinations", method=False)
def _combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    return ops.combinations(input, r, with_replacement)


def _stacking(name: str) -> Body:
    return lambda tensors: getattr(ops, name)(_joined(name, tensors))


@offer("meshgrid", method=False)
def _meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    vectors = same_dtype("meshgrid", *sizes(tensors))  # type: ignore[arg-type]
    return tuple(ops.meshgrid(vectors, "ij" if indexing is None else indexing))


offer_all(
    {
        "vstack row_stack": _stacking("vstack"),
        **{name: _stacking(name) for name in ("hstack", "dstack", "column_stack")},
        "block_diag": lambda *tensors: ops.block_diag(_joined("block_diag", tensors)),
        "cartesian_prod": lambda *tensors: ops.cartesian_prod(tensors),
    },
    method=False,
)


def _size(name: str, input: Tensor, dim: int) -> int:
    if input.ndim == 0:
        raise RuntimeError(f"{name}: a 0-D tensor has no axis to split")
    return ops.moveaxis(input, dim, 0).shape[0]


def _parts(input: Tensor, lengths: Sequence[int], dim: int, node: str) -> tuple[Tensor, ...]:
    spans = zip(accumulate(lengths, initial=0), lengths, strict=False)
    return tuple(made_by(node, ops.narrow(input, dim, *span)) for span in spans)


@offer("split_with_sizes")
def _split_with_sizes(input: Tensor, split_sizes: Any, dim: int = 0) -> tuple[Tensor, ...]:
    total, lengths = _size("split", input, dim), list(map(int, split_sizes))
    if sum(lengths) != total:
        raise RuntimeError(f"split: the sizes must add up to {total}, got {lengths}")
    return _parts(input, lengths, dim, "SplitWithSizesBackward0")


@offer("split", method=False)
def _split(tensor: Tensor, split_size_or_sections: Any, dim: int = 0) -> Any:
    if isinstance(split_size_or_sections, (list, tuple)):
        return _split_with_sizes(tensor, split_size_or_sections, dim)
    total, size = _size("split", tensor, dim), int(split_size_or_sections)
    if size < (total > 0):
        raise RuntimeError(f"split: the size must be positive, got {size}")
    lengths = [min(size, total - i) for i in range(0, total, size or 1)] or [0]
    return _parts(tensor, lengths, dim, "SplitBackward0")


offer("split", function=False)(lambda input, split_size, dim=0: _split(input, split_size, dim))


@offer("chunk")
def _chunk(input: Tensor, chunks: int, dim: int = 0) -> Any:
    if chunks <= 0:
        raise RuntimeError(f"chunk: chunks must be positive, got {chunks}")
    total = _size("chunk", input, dim)
    return _split(input, -(-total // chunks) or [0] * chunks, dim)


@offer("tensor_split")
def _tensor_split(
    input: Tensor, given: Any = None, dim: int = 0, *, sections: Any = None, indices: Any = None
) -> tuple[Tensor, ...]:
    cuts = [x for x in (given, sections, indices) if x is not None]
    if len(cuts) != 1:
        raise TypeError("tensor_split: give either sections or indices")
    where = cuts[0].tolist() if isinstance(cuts[0], Tensor) else cuts[0]
    total = _size("tensor_split", input, dim)
    if isinstance(where, int):
        if where <= 0:
            raise RuntimeError(f"tensor_split: sections must be positive, got {where}")
        where = [i * (total // where) + min(i, total % where) for i in range(1, where)]
    spans = (range(total)[start:end] for start, end in pairwise([0, *where, total]))
    return tuple(ops.narrow(input, dim, span.start, len(span)) for span in spans)


def _even_split(name: str, axis: int, least: int) -> Body:
    def split(input: Tensor, indices_or_sections: Any) -> Any:
        if input.ndim < least:
            raise RuntimeError(f"{name}: the tensor needs {least} axes, got {input.ndim}")
        dim, cuts = min(axis, input.ndim - 1), indices_or_sections
        if isinstance(cuts, int) and (cuts <= 0 or input.shape[dim] % cuts):
            raise RuntimeError(f"{name}: {input.shape[dim]} does not divide into {cuts} parts")
        return _tensor_split(input, cuts, dim)

    return split


@offer("tile")
def _tile(input: Tensor, *given: Any, dims: Any = None) -> Any:
    times = either(given, dims)
    if min(times, default=1) > 0:
        return ops.tile(input, times)
    ndim = max(input.ndim, len(times))
    own, times = ([1] * (ndim - len(x)) + list(x) for x in (input.shape, times))
    shape = [size * count for size, count in zip(own, times, strict=True)]
    return reshape(input.flatten()[:0], shape)


@offer("repeat", function=False)
def _repeat(input: Tensor, *given: Any, repeats: Any = None) -> Any:
    if len(times := either(given, repeats)) < input.ndim:
        raise RuntimeError(f"repeat: give {input.ndim} counts or more, got {times}")
    return _tile(input, times)


@offer("repeat_interleave")
def _repeat_interleave(
    input: Tensor, repeats: Any = None, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    """One tensor alone counts how often each position is repeated."""
    if repeats is None:
        input, repeats = ops.arange(input.size).astype(input.dtype), input
    if not isinstance(repeats, Tensor):
        return ops.repeat_interleave(input, repeats, dim, output_size)
    counts = int(repeats) if repeats.size == 1 and repeats.is_integer() else repeats
    return made_by("IndexSelectBackward0", ops.repeat_interleave(input, counts, dim, output_size))


@offer("flip")
def _flip(input: Tensor, *given: Any, dims: Any = None) -> Tensor:
    axes = either(given, dims)
    return (ops.flip(input, axes) if axes else input).clone()


offer_all(
    {
        "unbind": lambda input, dim=0: tuple(ops.unbind(input, dim)),
        "hsplit": _even_split("hsplit", 1, 1),
        "vsplit": _even_split("vsplit", 0, 2),
        "dsplit": _even_split("dsplit", 2, 3),
        "fliplr": lambda input: _flip(input, 1),
        "flipud": lambda input: _flip(input, 0),
        "roll": lambda input, shifts, dims=None: ops.roll(input, shifts, dims),
        "rot90": lambda input, k=1, dims=(0, 1): ops.rot90(input, k, dims).clone(),
    }
)
