"""The loader. Its workers take turns in the calling process, as those of `paddle.io` do."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import cycle, islice
from types import GenericAlias
from typing import Any

from sampan import torch
from sampan._generated import ops
from sampan.io import _worker
from sampan.reader import grouped
from sampan.torch._lifting import wrap
from sampan.torch.utils.data._collate import default_collate as default_collate
from sampan.torch.utils.data._collate import default_convert as default_convert
from sampan.torch.utils.data.dataset import (
    Dataset,
    IterableDataset,
    Subset,
    TensorDataset,
    read_samples,
)
from sampan.torch.utils.data.sampler import (
    BatchSampler,
    RandomSampler,
    SequentialSampler,
    count_batches,
    draw_seed,
)

#: The attributes that the samplers were made from, so that a new value would have no effect.
_FIXED = ("dataset", "batch_size", "drop_last", "sampler", "batch_sampler", "persistent_workers")


class _Worker(_worker.Worker):
    def generators(self) -> list[_worker.Accessors]:
        return [*super().generators(), (torch.get_rng_state, torch.set_rng_state)]

    def seed(self, seed: int) -> None:
        super().seed(seed)
        torch.manual_seed(self.info.seed)


def _require(ok: object, rule: str) -> None:
    if not ok:
        raise ValueError(f"DataLoader: {rule}")


class DataLoader:
    """Batches of a data set's samples. With `batch_size=None`, each sample is a batch already."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[Sequence[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], object] | None = None,
        multiprocessing_context: object = None,
        generator: Any = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        _require(num_workers >= 0, f"num_workers must not be negative, got {num_workers}")
        _require(timeout >= 0, f"timeout must not be negative, got {timeout}")
        _require(
            num_workers or not (prefetch_factor or persistent_workers or multiprocessing_context),
            "prefetch_factor, persistent_workers and multiprocessing_context need num_workers > 0",
        )
        _require(prefetch_factor is None or prefetch_factor > 0, "prefetch_factor must be positive")
        _require(sampler is None or not shuffle, "a sampler sets the order, so leave shuffle out")
        is_ordered = shuffle or sampler is not None
        if isinstance(dataset, IterableDataset):
            rule = "an IterableDataset takes no shuffle, sampler or batch_sampler"
            _require(not is_ordered and batch_sampler is None, rule)
        elif shuffle:
            sampler = RandomSampler(dataset, generator=generator)
        elif sampler is None:
            sampler = SequentialSampler(dataset)
        if batch_sampler is not None:
            rule = "a batch_sampler takes the place of batch_size, shuffle, sampler and drop_last"
            _require(batch_size == 1 and not is_ordered and not drop_last, rule)
            batch_size = None
        elif batch_size is not None:
            batch_sampler = BatchSampler(() if sampler is None else sampler, batch_size, drop_last)
        else:
            _require(not drop_last, "drop_last needs a batch_size")
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.sampler: Any = sampler
        self.batch_sampler: Any = batch_sampler
        default = default_convert if batch_sampler is None else default_collate
        self.collate_fn: Callable[[Any], Any] = default if collate_fn is None else collate_fn
        self.generator = generator
        self.num_workers, self.worker_init_fn = num_workers, worker_init_fn
        self.prefetch_factor = prefetch_factor or (2 if num_workers else None)
        self.persistent_workers = persistent_workers
        # These tune how batches pass between processes and devices, and change no batch.
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        self.timeout, self.in_order = timeout, in_order
        self.multiprocessing_context = multiprocessing_context
        self._workers: list[_worker.Worker] = []

    def __setattr__(self, name: str, value: object) -> None:
        is_fixed = name in _FIXED and "_workers" in vars(self)
        _require(not is_fixed, f"{name} cannot change; make another loader")
        super().__setattr__(name, value)

    def _keys(self) -> Any:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __len__(self) -> int:
        if not isinstance(self.dataset, IterableDataset):
            return len(self._keys())
        stream: Any = self.dataset
        return count_batches(len(stream), self.batch_size or 1, self.drop_last)

    def __iter__(self) -> Iterator[Any]:
        keys = None if isinstance(self.dataset, IterableDataset) else iter(self._keys())
        if not (self.persistent_workers and self._workers):
            # The seed is drawn with no workers too, so that their number changes no later draw.
            self._workers = self._start_workers(draw_seed(self.generator))
        return _Batches(self, self._from_stream() if keys is None else self._by_key(keys))

    def _start_workers(self, seed: int) -> list[_worker.Worker]:
        workers: list[_worker.Worker] = []
        for number in range(self.num_workers):
            dataset = copy(self.dataset) if isinstance(self.dataset, Dataset) else self.dataset
            info = _worker.WorkerInfo(number, self.num_workers, dataset, seed + number)
            workers.append(_Worker(info, seed, self.worker_init_fn))
        return workers

    def _by_key(self, keys: Iterator[Any]) -> Iterator[Any]:
        """Unlike a generator, a `map` goes on to the next batch after one has raised an error."""
        if not self._workers:
            return map(partial(self._fetch, self.dataset), keys)
        ahead = deque(islice(keys, (self.prefetch_factor or 2) * len(self._workers)))
        return map(self._fetch_by, cycle(self._workers), _read_ahead(ahead, keys))

    def _fetch_by(self, worker: _worker.Worker, key: Any) -> Any:
        return worker.run(self._fetch, worker.info.dataset, key)

    def _fetch(self, dataset: Any, key: Any) -> Any:
        if self.batch_sampler is None:
            return self.collate_fn(dataset[key])
        if self.collate_fn is default_collate and (batch := _take_rows(dataset, key)):
            return batch
        return self.collate_fn(read_samples(dataset, key))

    def _from_stream(self) -> Iterator[Any]:
        if self._workers:
            return _worker.read_in_turns(self._workers, self._read)
        return self._batched(iter(self.dataset))

    def _read(self, stream: Iterable[Any]) -> Iterator[Any]:
        yield from self._batched(stream)

    def _batched(self, stream: Iterable[Any]) -> Iterator[Any]:
        size = self.batch_size
        return map(self.collate_fn, grouped(stream, size, self.drop_last) if size else stream)


class _Batches:
    """One pass of a loader."""

    def __init__(self, loader: DataLoader, batches: Iterator[Any]) -> None:
        self._loader = loader
        self._batches = batches

    def __iter__(self) -> _Batches:
        return self

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        return next(self._batches)


def _read_ahead(ahead: deque[Any], rest: Iterator[Any]) -> Iterator[Any]:
    """Workers get their keys early, which decides when a sampler draws its random numbers."""
    while ahead:
        ahead.extend(islice(rest, 1))
        yield ahead.popleft()


def _take_rows(dataset: Any, keys: Any) -> list[Any] | None:
    """A batch of a `TensorDataset` in one call for each tensor, rather than one for each row."""
    if not isinstance(keys, list):
        return None
    while type(dataset) is Subset:
        dataset, keys = dataset.dataset, [dataset.indices[key] for key in keys]
    if type(dataset) is not TensorDataset or set(map(type, keys)) != {int}:
        return None
    return [wrap(ops.index(table._inner, [keys]), "StackBackward0") for table in dataset.tensors]
