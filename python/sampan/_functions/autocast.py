"""Which ops this thread casts, and to what. Paddle's and PyTorch's lists both end up here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from threading import local
from typing import NamedTuple

from sampan._bridge.dtype import DType
from sampan._generated import ops

#: The letters of `set_autocast`.
KEEP, LOWER, FLOAT32, WIDEST = "klfw"


class Casting(NamedTuple):
    dtype: DType
    #: A letter for each op.
    letters: str


#: For the CPU and for GPUs. None is off.
Castings = tuple[Casting | None, Casting | None]


class _Thread(local):
    castings: Castings = (None, None)


_thread = _Thread()


def current() -> Castings:
    return _thread.castings


def exchange(castings: Castings) -> Castings:
    """Gives those that held before."""
    before, _thread.castings = _thread.castings, castings
    for on_gpus, casting in enumerate(castings):
        if casting != before[on_gpus]:
            ops.set_autocast(bool(on_gpus), *(casting or (DType.float32, "")))
    return before


@contextmanager
def casting_as(castings: Castings) -> Iterator[None]:
    before = exchange(castings)
    try:
        yield
    finally:
        exchange(before)


def letters_of(casts: Mapping[str, str]) -> str:
    """From the letter of each op that is cast, by its name."""
    from sampan._generated.schemas import SCHEMAS

    if unknown := casts.keys() - {op.name for op in SCHEMAS}:
        raise ValueError(f"auto_cast: there is no op named {', '.join(sorted(unknown))}")
    return "".join(casts.get(op.name, KEEP) for op in SCHEMAS)
