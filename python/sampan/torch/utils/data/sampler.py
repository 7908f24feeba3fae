"""The orders in which samples are read. Each takes the draws that PyTorch's does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from types import GenericAlias
from typing import Any

from sampan import torch
from sampan.reader import grouped

__all__ = [
    "BatchSampler",
    "RandomSampler",
    "Sampler",
    "SequentialSampler",
    "SubsetRandomSampler",
    "WeightedRandomSampler",
]

#: How many positions are drawn at once with replacement, which shows in a shared generator.
_DRAW_SIZE = 32


def draw_seed(generator: Any = None) -> int:
    return int(torch.empty((), dtype=torch.int64, device="cpu").random_(generator=generator))


def count_batches(samples: int, batch_size: int, drop_last: bool) -> int:
    return samples // batch_size if drop_last else -(-samples // batch_size)


def _require_count(sampler: Sampler, name: str, count: Any) -> None:
    if not isinstance(count, int) or isinstance(count, bool) or count < 1:
        raise ValueError(
            f"{type(sampler).__name__}: {name} must be a positive integer, got {count!r}"
        )


def _require_bool(
    sampler: Sampler, name: str, flag: object, error: type[Exception] = ValueError
) -> None:
    if not isinstance(flag, bool):
        raise error(f"{type(sampler).__name__}: {name} must be a bool, got {flag!r}")


class Sampler:
    """Keys of a data set. A subclass defines `__iter__`, and `__len__` if it can."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")


class SequentialSampler(Sampler):
    """Every position, in order."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler):
    """Random positions. Without replacement, none comes again until all have come."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Any = None,
    ) -> None:
        self.data_source = data_source
        self.replacement = replacement
        self._num_samples = num_samples
        self.generator = generator
        _require_bool(self, "replacement", replacement, TypeError)
        _require_count(self, "num_samples", self.num_samples)

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        total, count = len(self.data_source), self.num_samples
        generator = self.generator or torch.Generator().manual_seed(draw_seed())
        # A pass ends with a draw even if no position is left to give.
        for left in range(count, -1, -(_DRAW_SIZE if self.replacement else total)):
            if self.replacement:
                size = (min(left, _DRAW_SIZE),)
                yield from torch.randint(total, size, generator=generator, device="cpu").tolist()
            elif left or self.generator:
                yield from torch.randperm(total, generator=generator, device="cpu").tolist()[:left]

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler):
    """The given positions, in a random order."""

    def __init__(self, indices: Sequence[Any], generator: Any = None) -> None:
        self.indices = indices
        self.generator = generator

    def __iter__(self) -> Iterator[Any]:
        for i in torch.randperm(len(self), generator=self.generator, device="cpu").tolist():
            yield self.indices[i]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler):
    """Positions drawn in proportion to `weights`."""

    def __init__(
        self, weights: Any, num_samples: int, replacement: bool = True, generator: Any = None
    ) -> None:
        _require_count(self, "num_samples", num_samples)
        _require_bool(self, "replacement", replacement)
        self.weights = torch.as_tensor(weights, dtype=torch.float64)
        if self.weights.ndim != 1:
            raise ValueError(
                f"WeightedRandomSampler: weights must be a vector, got {self.weights.shape}"
            )
        self.num_samples = num_samples
        self.replacement = replacement
        self.generator = generator

    def __iter__(self) -> Iterator[int]:
        yield from torch.multinomial(
            self.weights, self.num_samples, self.replacement, generator=self.generator
        ).tolist()

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler):
    """Lists of the keys that `sampler` gives."""

    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        _require_count(self, "batch_size", batch_size)
        _require_bool(self, "drop_last", drop_last)
        self.sampler: Any = sampler
        self.batch_size = batch_size
        self.drop_last = drop_last

    def __iter__(self) -> Iterator[list[Any]]:
        return grouped(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return count_batches(len(self.sampler), self.batch_size, self.drop_last)
