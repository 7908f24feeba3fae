"""Which steps a profiler records."""

from collections.abc import Callable
from enum import Enum


class ProfilerState(Enum):
    CLOSED, READY, RECORD, RECORD_AND_RETURN = range(4)


Scheduler = Callable[[int], ProfilerState]


def make_scheduler(
    *, closed: int, ready: int, record: int, repeat: int = 0, skip_first: int = 0
) -> Scheduler:
    """After `skip_first` steps, a cycle of so many in each state, `repeat` times or 0 for ever."""
    if min(closed, ready, record - 1, repeat, skip_first) < 0:
        raise AssertionError("make_scheduler: record must be positive, and no count negative")

    def state_at(step: int) -> ProfilerState:
        period = closed + ready + record
        cycle, position = divmod(step - skip_first, period)
        if cycle < 0 or 0 < repeat <= cycle or position < closed:
            return ProfilerState.CLOSED
        if position < closed + ready:
            return ProfilerState.READY
        return ProfilerState.RECORD if position < period - 1 else ProfilerState.RECORD_AND_RETURN

    return state_at
