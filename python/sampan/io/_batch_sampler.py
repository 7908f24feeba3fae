from __future__ import annotations

from collections.abc import Iterable, Iterator, Sized
from itertools import cycle, islice
from typing import Any

from sampan._generated import ops
from sampan.io._dataset import IterableDataset
from sampan.io._sampler import RandomSampler, Sampler, SequenceSampler
from sampan.reader import grouped

__all__ = ["BatchSampler", "DistributedBatchSampler"]


def require_integer(owner: object, name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, int) or value < least:
        raise AssertionError(
            f"{type(owner).__name__}: {name} must be an integer of at least {least}, got {value!r}"
        )


class BatchSampler(Sampler):
    """Lists of positions: those of `dataset`, or those that `sampler` gives."""

    def __init__(
        self,
        dataset: Sized | None = None,
        sampler: Iterable[int] | None = None,
        shuffle: bool = False,
        batch_size: int = 1,
        drop_last: bool = False,
    ) -> None:
        require_integer(self, "batch_size", batch_size)
        if (dataset is None) == (sampler is None) or isinstance(dataset, IterableDataset):
            raise AssertionError("BatchSampler: give either a data set with a length, or a sampler")
        if dataset is not None:
            sampler = RandomSampler(dataset) if shuffle else SequenceSampler(dataset)
        elif shuffle:
            raise AssertionError("BatchSampler: a sampler sets the order, so shuffle must be False")
        self.sampler: Any = sampler
        self.shuffle = shuffle
        self.batch_size = batch_size
        self.drop_last = drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return grouped(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return self._count_batches(len(self.sampler))

    def _count_batches(self, samples: int) -> int:
        whole, rest = divmod(samples, self.batch_size)
        return whole + (rest > 0 and not self.drop_last)


class DistributedBatchSampler(BatchSampler):
    """The batches of one of `num_replicas` processes. Samples repeat to make the shares equal."""

    def __init__(
        self,
        dataset: Sized,
        batch_size: int,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = False,
        drop_last: bool = False,
    ) -> None:
        super().__init__(dataset, None, False, batch_size, drop_last)
        self.nranks = ops.get_world_size() if num_replicas is None else num_replicas
        self.local_rank = ops.get_rank() if rank is None else rank
        require_integer(self, "rank", self.local_rank, 0)
        require_integer(self, "num_replicas", self.nranks, self.local_rank + 1)
        self.dataset = dataset
        self.shuffle = shuffle
        self.epoch = 0
        self.num_samples = -(-len(dataset) // self.nranks)
        self.total_size = self.num_samples * self.nranks

    def set_epoch(self, epoch: int) -> None:
        """Seeds the next shuffle, which all processes must agree on."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[list[int]]:
        order = list(islice(cycle(self.sampler), self.total_size))
        if self.shuffle:
            from numpy.random import RandomState

            RandomState(self.epoch).shuffle(order)
            self.epoch += 1
        for step in grouped(order, self.batch_size * self.nranks):
            share = len(step) // self.nranks
            if share == self.batch_size or not self.drop_last:
                yield step[self.local_rank * share :][:share]

    def __len__(self) -> int:
        return self._count_batches(self.num_samples)
