"""Readers, which are functions that return an iterable of samples."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Reader = Callable[[], Iterable[Any]]


class ComposeNotAligned(ValueError):
    """Readers that were to run side by side differ in length."""


def grouped(samples: Iterable[Any], size: int, drop_last: bool = False) -> Iterator[list[Any]]:
    """Lists of `size` samples."""
    rest = iter(samples)
    while group := list(itertools.islice(rest, size)):
        if len(group) == size or not drop_last:
            yield group


def batch(reader: Reader, batch_size: int, drop_last: bool = False) -> Reader:
    """A reader of lists of `batch_size` samples."""
    if batch_size < 1:
        raise ValueError(f"batch: batch_size must be positive, got {batch_size}")
    return lambda: grouped(reader(), int(batch_size), drop_last)


def shuffle(reader: Reader, buf_size: int) -> Reader:
    """A reader that shuffles each run of `buf_size` samples, by Python's `random`."""
    import random

    def shuffled() -> Iterator[Any]:
        for run in grouped(reader(), max(int(buf_size), 1)):
            random.shuffle(run)
            yield from run

    return shuffled


def buffered(reader: Reader, size: int) -> Reader:
    """A reader of the same samples. Paddle's reads ahead in a thread, and this one does not."""
    return lambda: iter(reader())


def firstn(reader: Reader, n: int) -> Reader:
    """A reader of the first `n` samples."""
    return lambda: itertools.islice(reader(), n)


def cache(reader: Reader) -> Reader:
    """A reader of the samples that `reader` gives now."""
    return list(reader()).__iter__


def chain(*readers: Reader) -> Reader:
    """A reader of each reader's samples in turn."""
    return lambda: itertools.chain(*(reader() for reader in readers))


def map_readers(func: Callable[..., Any], *readers: Reader) -> Reader:
    """A reader of `func` of one sample from each reader."""
    return lambda: map(func, *(reader() for reader in readers))


def xmap_readers(
    mapper: Callable[[Any], Any],
    reader: Reader,
    process_num: int,
    buffer_size: int,
    order: bool = False,
) -> Reader:
    """`map_readers` of one reader. Paddle's uses threads, and this one keeps the order."""
    return map_readers(mapper, reader)


def compose(*readers: Reader, check_alignment: bool = True) -> Reader:
    """A reader of tuples that hold the fields of one sample from each reader."""

    def composed() -> Iterator[tuple[Any, ...]]:
        end = object()
        for row in itertools.zip_longest(*(reader() for reader in readers), fillvalue=end):
            if any(sample is end for sample in row):
                if check_alignment:
                    raise ComposeNotAligned("compose: the readers must have equally many samples")
                return
            yield sum((s if isinstance(s, tuple) else (s,) for s in row), ())

    return composed
