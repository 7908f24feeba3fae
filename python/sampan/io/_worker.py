"""A loader's workers. Paddle forks them, and here they take turns in the calling process.

A program can tell a worker by `get_worker_info`, its copy of the data set and its random numbers,
so each keeps those to itself.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple, TypeVar

from sampan._generated import ops
from sampan.io._dataset import Dataset

Result = TypeVar("Result")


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
    def __init__(self, info: WorkerInfo, start: Callable[[int], object] | None) -> None:
        self.info = info
        self._generators = _generators()
        self.run(self._seed)
        if start is not None:
            self.run(start, info.id)

    def _seed(self) -> None:
        import numpy as np

        number, seed = self.info.id, self.info.seed
        random.seed(seed + number)
        ops.seed(seed + number)
        entropy = [number, seed % 2**32, seed >> 32, 0]
        np.random.seed(np.random.SeedSequence(entropy).generate_state(4))

    def run(self, job: Callable[..., Result], *args: Any) -> Result:
        global _working
        outer, _working = _working, self.info
        theirs = _exchange(self._generators)
        try:
            return job(*args)
        finally:
            self._generators = _exchange(theirs)
            _working = outer


def start_workers(count: int, dataset: Any, start: Callable[[int], object] | None) -> list[Worker]:
    import numpy as np

    seed = int(np.random.randint(0, 2**63 - 1, dtype=np.int64))
    datasets = [copy(dataset) if isinstance(dataset, Dataset) else dataset for _ in range(count)]
    return [Worker(WorkerInfo(i, count, datasets[i], seed), start) for i in range(count)]


def _generators() -> tuple[Any, ...]:
    import numpy as np

    return random.getstate(), np.random.get_state(), ops.get_rng_state()


def _exchange(states: tuple[Any, ...]) -> tuple[Any, ...]:
    """Puts the generators in these states, and returns those that they were in."""
    import numpy as np

    before = _generators()
    random.setstate(states[0])
    np.random.set_state(states[1])
    ops.set_rng_state(states[2])
    return before
