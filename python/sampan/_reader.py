"""Readers, which are functions that return an iterable of samples."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Sample = TypeVar("Sample")


def batch(
    reader: Callable[[], Iterable[Sample]], batch_size: int, drop_last: bool = False
) -> Callable[[], Iterator[list[Sample]]]:
    """A reader of lists of `batch_size` samples."""
    if batch_size < 1:
        raise ValueError(f"batch: batch_size must be positive, got {batch_size}")

    def batches() -> Iterator[list[Sample]]:
        samples = iter(reader())
        while group := list(islice(samples, batch_size)):
            if len(group) == batch_size or not drop_last:
                yield group

    return batches
