from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, islice
from typing import Any, TypeGuard

from sampan._bridge.arrays import is_numpy
from sampan._bridge.place import moved, resolved
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import from_data
from sampan.io._batch_sampler import BatchSampler, require_integer
from sampan.io._dataset import IterableDataset, NoLengthError, TensorDataset
from sampan.io._sampler import RandomSampler, SequenceSampler
from sampan.io._worker import Worker, read_in_turns, start_workers
from sampan.io.dataloader.collate import default_collate_fn
from sampan.reader import grouped


class DataLoader:
    """Batches of a data set's samples, or of a tensor's rows.

    With `batch_size=None`, each sample is a batch already.
    """

    def __init__(
        self,
        dataset: Any,
        feed_list: object = None,
        places: object = None,
        return_list: bool = True,
        batch_sampler: Iterable[Sequence[int]] | None = None,
        batch_size: int | None = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        collate_fn: Callable[[Any], Any] | None = None,
        num_workers: int = 0,
        use_buffer_reader: bool = True,
        reader_buffer_size: int = 2,
        prefetch_factor: int = 2,
        use_shared_memory: bool = True,
        timeout: float = 0,
        worker_init_fn: Callable[[int], object] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        if feed_list:
            raise NotImplementedError("DataLoader: feed_list is for static graphs, out of scope")
        listed = places if isinstance(places, (list, tuple)) else [places]
        names = {resolved(place) for place in listed if place is not None}
        if len(names) > 1:
            raise ValueError(f"DataLoader: a process feeds one place, got {sorted(names)}")
        self._place = names.pop() if names else None
        require_integer(self, "num_workers", num_workers, 0)
        self._is_stream = isinstance(dataset, IterableDataset)
        if self._is_stream and (shuffle or batch_sampler is not None):
            raise ValueError("DataLoader: an IterableDataset takes no shuffle and no batch_sampler")
        if batch_sampler is not None:
            if batch_size != 1 or shuffle or drop_last:
                raise AssertionError(
                    "DataLoader: a batch_sampler takes the place of batch_size, shuffle and "
                    "drop_last"
                )
            batch_size = None
        elif batch_size is not None:
            require_integer(self, "batch_size", batch_size)
            if not self._is_stream:
                batch_sampler = BatchSampler(dataset, None, shuffle, batch_size, drop_last)
        self.dataset = dataset
        self.return_list = return_list
        self.batch_sampler: Any = batch_sampler
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.drop_last = drop_last
        self.collate_fn = collate_fn
        self.num_workers = num_workers
        self.worker_init_fn = worker_init_fn
        self._persistent_workers = persistent_workers
        self._workers: list[Worker] = []

    def __len__(self) -> int:
        if self._is_stream:
            raise NoLengthError("DataLoader: an IterableDataset has no length")
        return len(self.dataset if self.batch_sampler is None else self.batch_sampler)

    def __iter__(self) -> Batches:
        if self.num_workers and not (self._persistent_workers and self._workers):
            self._workers = start_workers(self.num_workers, self.dataset, self.worker_init_fn)
        return Batches(self, self._from_stream() if self._is_stream else self._by_position())

    __call__ = __iter__

    def _by_position(self) -> Iterator[Any]:
        sampler = self.batch_sampler
        if sampler is None:
            sampler = (RandomSampler if self.shuffle else SequenceSampler)(self.dataset)
        # Paddle draws the order when a pass is made, and not when its first batch is read.
        rest = iter(sampler)
        keys = chain(list(islice(rest, 1)), rest)
        if not self._workers:
            return (self._fetch(self.dataset, key) for key in keys)
        turns = zip(cycle(self._workers), keys)
        return (worker.run(self._fetch, worker.info.dataset, key) for worker, key in turns)

    def _fetch(self, dataset: Any, key: Any) -> Any:
        if self.batch_sampler is None:
            return self._collate(dataset[key])
        if self.collate_fn is None:
            # The same batch in one call for each table, rather than one for each row.
            if _is_table(dataset):
                return ops.index(dataset, [list(key)])
            if type(dataset) is TensorDataset and all(map(_is_table, dataset.tensors)):
                return [ops.index(table, [list(key)]) for table in dataset.tensors]
        return self._collate([dataset[i] for i in key])

    def _from_stream(self) -> Iterator[Any]:
        if not self._workers:
            return self._read(self.dataset)
        return read_in_turns(self._workers, self._read)

    def _read(self, stream: Iterable[Any]) -> Iterator[Any]:
        size = self.batch_size
        yield from map(self._collate, grouped(stream, size, self.drop_last) if size else stream)

    def _collate(self, samples: Any) -> Any:
        if self.collate_fn is not None:
            return self.collate_fn(samples)
        is_batch = self.batch_sampler is None and self.batch_size is None
        return samples if is_batch else default_collate_fn(samples)


class Batches:
    """One pass of a loader."""

    def __init__(self, loader: DataLoader, batches: Iterator[Any]) -> None:
        self._loader = loader
        self._batches = batches

    def __iter__(self) -> Batches:
        return self

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        return _as_tensors(next(self._batches), self._loader._place)

    next = __next__


def _is_table(data: object) -> TypeGuard[Tensor]:
    return isinstance(data, Tensor) and data.ndim > 1


def _as_tensors(batch: Any, place: str | None) -> Any:
    """The batch with a tensor that needs no gradient for each array, and a list for each tuple."""
    if isinstance(batch, Tensor):
        return moved(ops.detach(batch), place)
    if is_numpy(batch) and not sys.modules["numpy"].isscalar(batch):
        return moved(from_data(batch, None), place)
    if isinstance(batch, Mapping):
        return {key: _as_tensors(field, place) for key, field in batch.items()}
    if isinstance(batch, (list, tuple)):
        return [_as_tensors(field, place) for field in batch]
    return batch
