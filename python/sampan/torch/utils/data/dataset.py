"""Data sets, and ways to join and split them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from types import GenericAlias
from typing import Any

from sampan import torch
from sampan.io._dataset import locate, require_equal_lengths, split_bounds

__all__ = [
    "ChainDataset",
    "ConcatDataset",
    "Dataset",
    "IterableDataset",
    "StackDataset",
    "Subset",
    "TensorDataset",
    "random_split",
]


class Dataset:
    """Samples that are read by key. A subclass defines `__getitem__`, and usually `__len__`."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __add__(self, other: Any) -> Dataset:
        return ConcatDataset([self, other])


class IterableDataset(Dataset):
    """A stream of samples. A subclass defines `__iter__`."""

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __add__(self, other: Any) -> Dataset:
        return ChainDataset([self, other])


class TensorDataset(Dataset):
    """Sample `i` is row `i` of each of the tensors."""

    def __init__(self, *tensors: torch.Tensor) -> None:
        if odd := [type(x).__name__ for x in tensors if not isinstance(x, torch.Tensor)]:
            raise TypeError(f"TensorDataset: give tensors, one by one, got {odd}")
        require_equal_lengths(self, tensors)
        self.tensors: tuple[Any, ...] = tensors

    def __getitem__(self, index: Any) -> tuple[torch.Tensor, ...]:
        return tuple(tensor[index] for tensor in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])


class StackDataset(Dataset):
    """Sample `i` is a tuple of sample `i` of each data set, or a dict if they come with names."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        parts = [*args, *kwargs.values()]
        if bool(args) == bool(kwargs) or len(set(map(len, parts))) > 1:
            raise ValueError(
                "StackDataset: give data sets of one length, either all with names or all without"
            )
        self.datasets: Any = args or kwargs
        self._length = len(parts[0])

    def __getitem__(self, index: Any) -> Any:
        if isinstance(self.datasets, dict):
            return {name: dataset[index] for name, dataset in self.datasets.items()}
        return tuple(dataset[index] for dataset in self.datasets)

    def __len__(self) -> int:
        return self._length


class ConcatDataset(Dataset):
    """Data sets, one after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)
        if not self.datasets or any(isinstance(part, IterableDataset) for part in self.datasets):
            raise AssertionError("ConcatDataset: give one or more data sets, none of them a stream")
        self.cumulative_sizes = list(accumulate(map(len, self.datasets)))

    def __getitem__(self, idx: Any) -> Any:
        part, position = locate(self.cumulative_sizes, idx)
        return self.datasets[part][position]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset):
    """Streams, one after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = datasets

    def _streams(self) -> Iterator[Any]:
        for part in self.datasets:
            if not isinstance(part, IterableDataset):
                raise AssertionError(f"ChainDataset: a {type(part).__name__} is no IterableDataset")
            yield part

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self._streams())

    def __len__(self) -> int:
        return sum(map(len, self._streams()))


class Subset(Dataset):
    """The samples at the given positions."""

    def __init__(self, dataset: Any, indices: Sequence[Any]) -> None:
        self.dataset = dataset
        self.indices = indices

    def __getitem__(self, idx: Any) -> Any:
        is_list = isinstance(idx, list)
        return self.dataset[[self.indices[i] for i in idx] if is_list else self.indices[idx]]

    def __getitems__(self, indices: Sequence[Any]) -> Any:
        if type(self).__getitem__ is not Subset.__getitem__:
            return [self[i] for i in indices]
        return read_samples(self.dataset, [self.indices[i] for i in indices])

    def __len__(self) -> int:
        return len(self.indices)


def read_samples(dataset: Any, keys: Sequence[Any]) -> Any:
    """The samples of one batch, in one call if the data set offers that."""
    read_all = getattr(dataset, "__getitems__", None)
    return read_all(keys) if read_all else [dataset[key] for key in keys]


def random_split(dataset: Any, lengths: Sequence[Any], generator: Any = None) -> list[Subset]:
    """Random subsets with no sample in common. `lengths` are counts, or shares that sum to 1."""
    parts = split_bounds(len(dataset), lengths)
    order = torch.randperm(len(dataset), generator=generator).tolist()
    return [Subset(dataset, order[first:last]) for first, last in parts]
