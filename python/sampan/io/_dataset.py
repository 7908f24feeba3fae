from __future__ import annotations

import math
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from types import GenericAlias
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor

__all__ = [
    "ChainDataset",
    "ComposeDataset",
    "ConcatDataset",
    "Dataset",
    "IterableDataset",
    "Subset",
    "TensorDataset",
    "random_split",
]


class NoLengthError(RuntimeError, ValueError, TypeError):
    """Paddle raises the first two for the length of a stream, and `list` forgives the third."""


class Dataset:
    """Samples that can be read by position. A subclass defines both methods."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __getitem__(self, idx: int) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")


class IterableDataset(Dataset):
    """A stream of samples. A subclass defines `__iter__`."""

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __getitem__(self, idx: int) -> Any:
        raise RuntimeError(f"{type(self).__name__} is a stream, and cannot be read by position")

    def __len__(self) -> int:
        raise NoLengthError(f"{type(self).__name__} is a stream, and has no length")


class TensorDataset(Dataset):
    """Sample `i` is row `i` of each of the tensors."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        require_equal_lengths(self, tensors)
        self.tensors = tensors

    def __getitem__(self, idx: int) -> tuple[Tensor, ...]:
        return tuple(tensor[idx] for tensor in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])


class ComposeDataset(Dataset):
    """Sample `i` has the fields of sample `i` of each data set, side by side."""

    def __init__(self, datasets: Iterable[Dataset]) -> None:
        self.datasets = _parts(self, datasets, streams=False)
        require_equal_lengths(self, self.datasets)

    def __getitem__(self, idx: int) -> tuple[Any, ...]:
        samples = (dataset[idx] for dataset in self.datasets)
        return tuple(chain(*(s if isinstance(s, (list, tuple)) else [s] for s in samples)))

    def __len__(self) -> int:
        return len(self.datasets[0])


class ChainDataset(IterableDataset):
    """Streams, one after another."""

    def __init__(self, datasets: Iterable[IterableDataset]) -> None:
        self.datasets = _parts(self, datasets, streams=True)

    def __iter__(self) -> Iterator[Any]:
        return chain(*self.datasets)


class ConcatDataset(Dataset):
    """Data sets, one after another."""

    def __init__(self, datasets: Iterable[Dataset]) -> None:
        self.datasets = _parts(self, datasets, streams=False)
        self.cumulative_sizes = list(accumulate(map(len, self.datasets)))

    def __getitem__(self, idx: int) -> Any:
        part, position = locate(self.cumulative_sizes, idx)
        return self.datasets[part][position]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class Subset(Dataset):
    """The samples at the given positions."""

    def __init__(self, dataset: Dataset, indices: Sequence[int]) -> None:
        self.dataset = dataset
        self.indices = indices

    def __getitem__(self, idx: int) -> Any:
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


def random_split(dataset: Dataset, lengths: Sequence[Any], generator: None = None) -> list[Subset]:
    """Random subsets with no sample in common. `lengths` are counts, or shares that sum to 1."""
    if generator is not None:
        raise NotImplementedError("random_split: there is only the generator of paddle.seed")
    parts = split_bounds(len(dataset), lengths)
    order = ops.tolist(ops.randperm(len(dataset)))
    return [Subset(dataset, order[first:last]) for first, last in parts]


def split_bounds(total: int, lengths: Sequence[Any]) -> Iterator[tuple[int, int]]:
    """Where each part of `random_split` starts and ends."""
    counts = list(lengths)
    if math.isclose(sum(lengths), 1):
        counts = [math.floor(total * share) for share in lengths]
        spare = total - sum(counts)
        counts = [count + (i < spare) for i, count in enumerate(counts)]
        if 0 in counts:
            warnings.warn(f"random_split: a subset is empty, of the sizes {counts}", stacklevel=3)
    if sum(counts) != total or any(count < 0 or count % 1 for count in counts):
        raise ValueError(
            f"random_split: lengths must be counts that sum to {total}, or shares that sum to 1, "
            f"got {list(lengths)}"
        )
    return pairwise(accumulate(map(int, counts), initial=0))


def locate(ends: Sequence[int], index: int) -> tuple[int, int]:
    """The part of a `ConcatDataset` that holds a sample, and the sample's position in it."""
    if not -ends[-1] <= index < ends[-1]:
        error = ValueError if index < 0 else IndexError
        raise error(f"ConcatDataset: there are {ends[-1]} samples, got the index {index}")
    position = index % ends[-1]
    part = bisect_right(ends, position)
    return part, position - (ends[part - 1] if part else 0)


def _parts(whole: Dataset, datasets: Iterable[Any], streams: bool) -> list[Any]:
    parts = list(datasets)
    if not parts or any(isinstance(part, IterableDataset) != streams for part in parts):
        raise AssertionError(
            f"{type(whole).__name__}: give one or more data sets, {'each' if streams else 'none'} "
            f"an IterableDataset, got {[type(part).__name__ for part in parts]}"
        )
    return parts


def require_equal_lengths(whole: object, parts: Sequence[Any]) -> None:
    if len(set(rows := list(map(len, parts)))) != 1:
        raise AssertionError(
            f"{type(whole).__name__}: the parts must have equally many rows, got {rows}"
        )
