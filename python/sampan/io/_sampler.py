"""The orders in which samples are read. Each draws from the generator that Paddle's does."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator, Sequence, Sized
from itertools import islice
from types import GenericAlias
from typing import Any

from sampan._generated import ops

__all__ = [
    "RandomSampler",
    "Sampler",
    "SequenceSampler",
    "SubsetRandomSampler",
    "WeightedRandomSampler",
]


class Sampler:
    """Positions in a data set. A subclass defines `__iter__`, and `__len__` if it can."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, data_source: Any = None) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")


class SequenceSampler(Sampler):
    """Every position, in order."""

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler):
    """Random positions, or those that the iterator `generator` gives."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Iterator[int] | None = None,
    ) -> None:
        super().__init__(data_source)
        self.replacement = replacement
        self._num_samples = num_samples
        self.generator = generator
        if not isinstance(replacement, bool):
            raise TypeError(f"RandomSampler: replacement must be a bool, got {replacement!r}")
        _require_count(self, self.num_samples)
        if not replacement and self.num_samples > len(data_source):
            raise ValueError(
                f"RandomSampler: without replacement there are only {len(data_source)} samples, "
                f"got num_samples={num_samples}"
            )

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        total, count = len(self.data_source), self.num_samples
        if self.generator is not None:
            yield from islice(self.generator, count)
        elif numpy := sys.modules.get("numpy"):
            yield from numpy.random.choice(total, count, self.replacement).tolist()
        else:
            # No program has seeded NumPy's generator before importing it, so any other will do.
            draw: Any = random.choices if self.replacement else random.sample
            yield from draw(range(total), k=count)

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler):
    """The given positions, in a random order."""

    def __init__(self, indices: Sequence[int]) -> None:
        if len(indices) == 0:
            raise ValueError("SubsetRandomSampler: indices must not be empty")
        self.indices = indices

    def __iter__(self) -> Iterator[int]:
        return (self.indices[i] for i in ops.tolist(ops.randperm(len(self))))

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler):
    """Positions drawn in proportion to `weights`, `num_samples` for each row of them."""

    def __init__(self, weights: Any, num_samples: int, replacement: bool = True) -> None:
        _require_count(self, num_samples)
        if not isinstance(replacement, bool):
            raise ValueError(
                f"WeightedRandomSampler: replacement must be a bool, got {replacement!r}"
            )
        self.weights = weights
        self.num_samples = num_samples
        self.replacement = replacement

    def _rows(self) -> Any:
        import numpy as np

        rows = np.atleast_2d(np.asarray(self.weights, "float64"))
        needed = 1 if self.replacement else self.num_samples
        is_valid = rows.ndim == 2 and np.isfinite(rows).all() and (rows >= 0).all()
        if not is_valid or (np.count_nonzero(rows, axis=1) < needed).any():
            raise AssertionError(
                "WeightedRandomSampler: weights must be rows of finite numbers, none negative and "
                f"at least {needed} positive, got {rows}"
            )
        return rows

    def __iter__(self) -> Iterator[int]:
        from numpy.random import choice

        for row in self._rows():
            chances = row / row.sum()
            yield from choice(len(row), self.num_samples, self.replacement, chances).tolist()

    def __len__(self) -> int:
        return self.num_samples * len(self._rows())


def _require_count(sampler: Sampler, count: object) -> None:
    if not isinstance(count, int) or count < 1:
        raise ValueError(
            f"{type(sampler).__name__}: the number of samples must be a positive integer, got "
            f"{count!r}"
        )
