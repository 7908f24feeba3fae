"""Sequences of different lengths, padded to one length or packed step by step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from sampan import torch

__all__ = [
    *("PackedSequence", "pack_padded_sequence", "pack_sequence", "pad_packed_sequence"),
    *("pad_sequence", "unpack_sequence", "unpad_sequence"),
]


class PackedSequence(NamedTuple):
    """For each step in turn, the elements of the sequences that last that long, longest first."""

    data: Any
    batch_sizes: Any
    sorted_indices: Any = None
    unsorted_indices: Any = None

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        data = self.data.to(*args, **kwargs)
        orders = (None if order is None else order.to(data.device) for order in self[2:])
        return PackedSequence(data, self.batch_sizes, *orders)


def _is_within(batch_sizes: Any) -> Any:
    """For each step and each sequence, whether the sequence lasts that long."""
    return torch.arange(int(batch_sizes[0]), device="cpu") < batch_sizes[:, None]


def pack_padded_sequence(
    input: Any, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    """Leaves out the padding. Unless `enforce_sorted` is off, the longest must come first."""
    padded = input.transpose(0, 1) if batch_first else input
    lengths = torch.as_tensor(lengths, dtype=torch.int64, device="cpu")
    steps, batch = padded.shape[:2]
    if lengths.shape != (batch,) or not 0 < lengths.min() <= lengths.max() <= steps:
        raise RuntimeError(
            f"pack_padded_sequence: give {batch} lengths from 1 to {steps}, got {lengths.tolist()}"
        )
    ordered, order = lengths.sort(descending=True, stable=True)
    if enforce_sorted and not ordered.equal(lengths):
        raise RuntimeError(
            "pack_padded_sequence: sort lengths downwards, or set enforce_sorted off"
        )
    order = order.to(input.device)
    is_within = torch.arange(int(ordered[0]), device="cpu")[:, None] < ordered
    data = padded[: len(is_within)].index_select(1, order)[is_within.to(input.device)]
    orders = () if enforce_sorted else (order, order.argsort())
    return PackedSequence(data, is_within.sum(1), *orders)


def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Any, Any]:
    """The padded sequences in their first order, and their lengths."""
    data, is_within = sequence.data, _is_within(sequence.batch_sizes)
    longest, batch = is_within.shape
    if total_length is not None and total_length < longest:
        raise ValueError(f"total_length must be at least {longest}, got {total_length}")
    padded = data.new_full((total_length or longest, batch, *data.shape[1:]), padding_value)
    padded[is_within.to(data.device).nonzero(as_tuple=True)] = data
    lengths = is_within.sum(0)
    if (order := sequence.unsorted_indices) is not None:
        padded, lengths = padded.index_select(1, order), lengths[order.cpu()]
    return padded.transpose(0, 1) if batch_first else padded, lengths


def pad_sequence(
    sequences: Sequence[Any],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Any:
    """Stacks sequences, after filling each up to the length of the longest."""
    if padding_side not in ("left", "right"):
        raise RuntimeError(f"padding_side must be left or right, got {padding_side!r}")
    if not (sequences := [*sequences]):
        raise RuntimeError("pad_sequence: there is no sequence")
    first, longest = sequences[0], max(map(len, sequences))

    def filled(x: Any) -> Any:
        padding = first.new_full((longest - len(x), *first.shape[1:]), padding_value)
        parts = [x.to(first.dtype), padding]
        return torch.cat(parts if padding_side == "right" else parts[::-1])

    return torch.stack([*map(filled, sequences)], 0 if batch_first else 1)


def unpad_sequence(padded_sequences: Any, lengths: Any, batch_first: bool = False) -> list[Any]:
    sequences = padded_sequences.unbind(0 if batch_first else 1)
    return [x[: int(length)] for x, length in zip(sequences, lengths, strict=True)]


def pack_sequence(sequences: Sequence[Any], enforce_sorted: bool = True) -> PackedSequence:
    lengths = [*map(len, sequences)]
    return pack_padded_sequence(pad_sequence(sequences), lengths, False, enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Any]:
    return unpad_sequence(*pad_packed_sequence(packed_sequences))
