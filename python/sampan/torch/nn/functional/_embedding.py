"""Rows of a table, looked up by their ids."""

from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch.nn.functional._arguments import lifted

__all__ = ["embedding", "embedding_bag", "one_hot"]


def _rows(
    ids: Tensor, weight: Tensor, max_norm: float | None, norm_type: float, *flags: bool
) -> Tensor:
    try:
        return ops.embedding(ids, weight, None, max_norm, norm_type, *flags)
    except ValueError as error:
        raise (IndexError if weight.ndim == 2 else RuntimeError)(*error.args) from None
    except NotImplementedError as error:
        raise RuntimeError(*error.args) from None


def _is_padding(ids: Tensor, weight: Tensor, padding_idx: int) -> Tensor:
    count = ops.shape_of(weight)[0]
    if not -count <= padding_idx < count:
        raise IndexError(f"embedding: padding_idx must be one of {count} rows, got {padding_idx}")
    return ops.equal(ids, padding_idx % count)


@lifted("EmbeddingBackward0")
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The row at `padding_idx` gets no gradient. The gradient is dense even with `sparse`."""
    rows = _rows(input, weight, max_norm, norm_type, sparse, scale_grad_by_freq)
    if padding_idx is None:
        return rows
    # Paddle gives zeros for the padding, and PyTorch whatever its row holds.
    is_padding = ops.unsqueeze(_is_padding(input, weight, padding_idx), -1)
    return ops.where(is_padding, ops.detach(rows), rows)


def _bags(input: Tensor, offsets: Tensor | None, include_last_offset: bool) -> tuple[Tensor, int]:
    """The bag of each id, and the number of bags."""
    if input.ndim == 2 and offsets is None:
        return ops.arange(input.shape[0]).repeat_interleave(input.shape[1]), input.shape[0]
    if input.ndim != 1 or offsets is None or offsets.ndim != 1:
        raise ArgumentError("embedding_bag: give a 2D input, or a 1D one with 1D offsets")
    starts = offsets.tolist()
    if any(starts[:1]) or starts != sorted(starts) or max(starts, default=0) > input.size:
        raise RuntimeError(f"embedding_bag: offsets must rise from 0 to at most {input.size}")
    places = ops.arange(input.size, dtype=offsets.dtype)
    return ops.searchsorted(offsets, places, right=True) - 1, len(starts) - include_last_offset


@lifted("EmbeddingBagBackward0")
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The sum, mean or maximum of each bag: a row of `input`, or a run from an offset."""
    if mode not in ("sum", "mean", "max"):
        raise ArgumentError(f"embedding_bag: mode must be sum, mean or max, got {mode!r}")
    bags, count = _bags(input, offsets, include_last_offset)
    ids = input.flatten()
    rows = _rows(ids, weight, max_norm, norm_type, sparse, scale_grad_by_freq)
    if per_sample_weights is not None:
        if mode != "sum":
            raise NotImplementedError("embedding_bag: per_sample_weights needs mode='sum'")
        if per_sample_weights.shape != input.shape:
            raise ArgumentError("embedding_bag: per_sample_weights needs the shape of the input")
        rows = rows * per_sample_weights.reshape([-1, 1])
    # What belongs to no bag goes to one more, which is dropped.
    if padding_idx is not None:
        bags = ops.where(_is_padding(ids, weight, padding_idx), count, bags)
    empty = ops.new_zeros(rows, [count + 1, weight.shape[1]])
    places = bags.unsqueeze(1).expand(rows.shape)
    reduce = "amax" if mode == "max" else mode
    return ops.narrow(ops.scatter_reduce(empty, 0, places, rows, reduce, False), 0, 0, count)


@lifted()
def one_hot(tensor: Tensor, num_classes: int = -1) -> Any:
    """An int64 tensor with a new last axis, which is 1 at each class number and 0 elsewhere."""
    if not tensor.is_integer():
        raise RuntimeError(f"one_hot: the classes must be integers, got {tensor.dtype.value}")
    return ops.astype(ops.one_hot(tensor, num_classes), "int64")
