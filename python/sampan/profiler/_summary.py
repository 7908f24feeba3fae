"""The tables that a profiler prints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum

from sampan.profiler._trace import BLOCK, OPERATOR, STEP, Span


class SortedKeys(Enum):
    CPUTotal, CPUAvg, CPUMax, CPUMin = range(4)


class SummaryView(Enum):
    OverView = STEP
    OperatorView = OPERATOR
    UDFView = BLOCK


_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def table(spans: Sequence[Span], view: SummaryView, key: SortedKeys, unit: str) -> Iterator[str]:
    """A row for each name among the spans that `view` shows, with the slowest first."""
    if unit not in _PER_SECOND:
        raise ValueError(f"summary: time_unit must be s, ms, us or ns, got {unit!r}")
    times = defaultdict(list)
    for span in spans:
        if span.kind == view.value:
            name = STEP if span.kind == STEP else span.name
            times[name].append(span.seconds * _PER_SECOND[unit])
    if not times:
        return
    columns = {name: (sum(t), sum(t) / len(t), max(t), min(t)) for name, t in times.items()}
    title = f"{view.value} ({unit})"
    width = max(map(len, [title, *times]))
    yield f"{title:<{width}}   Calls" + "".join(f"{k:>14}" for k in ("Total", "Avg", "Max", "Min"))
    for name in sorted(columns, key=lambda name: -columns[name][key.value]):
        yield f"{name:<{width}}{len(times[name]):8}" + "".join(f"{x:14.3f}" for x in columns[name])
    yield ""
