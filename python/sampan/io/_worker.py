"""A loader's workers. Paddle forks them, and here they take turns in the calling process.

A program can tell a worker by `get_worker_info`, its copy of the data set and its random numbers,
so each keeps those to itself.
"""

from __future__ import annotations

import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, NamedTuple, TypeVar

from sampan._generated import ops
from sampan.io._dataset import Dataset

Result = TypeVar("Result")
#: The functions that get and set a generator's state.
Accessors = tuple[Callable[[], Any], Callable[[Any], object]]

_END = object()


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    dataset: Any
    seed: int


_working: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """The worker that is loading, if one is."""
    return _working


class Worker:
    """Runs jobs with random numbers that follow from `seed` and its number."""

    def __init__(self, info: WorkerInfo, seed: int, start: Callable[[int], object] | None) -> None:
        self.info = info
        self._generators = self.generators()
        self._states = [get() for get, _ in self._generators]
        self.run(self.seed, seed)
        if start is not None:
            self.run(start, info.id)

    def generators(self) -> list[Accessors]:
        found: list[Accessors] = [(random.getstate, random.setstate)]
        if numpy := sys.modules.get("numpy"):
            found.append((numpy.random.get_state, numpy.random.set_state))
        return [*found, (ops.get_rng_state, ops.set_rng_state)]

    def seed(self, seed: int) -> None:
        number = self.info.id
        random.seed(seed + number)
        ops.seed(seed + number)
        if numpy := sys.modules.get("numpy"):
            entropy = [number, seed % 2**32, seed >> 32, 0]
            numpy.random.seed(numpy.random.SeedSequence(entropy).generate_state(4))

    def run(self, job: Callable[..., Result], *args: Any) -> Result:
        global _working
        outer, _working = _working, self.info
        self._swap_states()
        try:
            return job(*args)
        finally:
            self._swap_states()
            _working = outer

    def _swap_states(self) -> None:
        own, self._states = self._states, [get() for get, _ in self._generators]
        for (_, put), state in zip(self._generators, own, strict=True):
            put(state)


def start_workers(count: int, dataset: Any, start: Callable[[int], object] | None) -> list[Worker]:
    import numpy as np

    seed = int(np.random.randint(0, 2**63 - 1, dtype=np.int64))
    datasets = [copy(dataset) if isinstance(dataset, Dataset) else dataset for _ in range(count)]
    return [Worker(WorkerInfo(i, count, datasets[i], seed), seed, start) for i in range(count)]


def read_in_turns(workers: list[Worker], read: Callable[[Any], Iterator[Any]]) -> Iterator[Any]:
    """A batch from each worker's stream in turn. `read` must wait until its first is asked for."""
    turns = deque((worker, read(worker.info.dataset)) for worker in workers)
    while turns:
        worker, batches = turn = turns.popleft()
        if (batch := worker.run(next, batches, _END)) is not _END:
            turns.append(turn)
            yield batch
