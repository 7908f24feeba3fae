from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from enum import Enum
from time import perf_counter

from sampan.profiler._schedule import ProfilerState, Scheduler, make_scheduler
from sampan.profiler._summary import SortedKeys, SummaryView, table
from sampan.profiler._trace import STEP, Span, Trace


class ProfilerTarget(Enum):
    CPU, GPU = range(2)


def export_chrome_tracing(
    dir_name: str, worker_name: str | None = None
) -> Callable[[Profiler], None]:
    """An `on_trace_ready` that writes each trace to a new file in that folder."""

    def export(profiler: Profiler) -> None:
        os.makedirs(dir_name, exist_ok=True)
        name = f"{worker_name or f'pid_{os.getpid()}'}_time_{datetime.now():%Y_%m_%d_%H_%M_%S_%f}"
        profiler.export(os.path.join(dir_name, f"{name}.paddle_trace.json"))

    return export


class Profiler:
    """Records this thread's ops in the steps that `scheduler` picks: a function, or a range.

    An op is timed on the host, until the default device has finished it, whatever the `targets`.
    With `timer_only`, only `step_info` has anything to tell.
    """

    def __init__(
        self,
        *,
        targets: Iterable[ProfilerTarget] | None = None,
        scheduler: Scheduler | Sequence[int] | None = None,
        on_trace_ready: Callable[[Profiler], None] | None = None,
        timer_only: bool = False,
    ) -> None:
        if isinstance(scheduler, Sequence):
            first, stop = scheduler
            scheduler = make_scheduler(closed=first, ready=0, record=stop - first, repeat=1)
        self.scheduler = scheduler or (lambda _: ProfilerState.RECORD)
        self.on_trace_ready = on_trace_ready or export_chrome_tracing("profiler_log")
        self.timer_only, self.step_num = timer_only, 0
        self._trace: Trace | None = None
        self._spans: list[Span] = []
        self._step_start = perf_counter()
        #: The seconds and the samples of each step since `step_info`.
        self._steps: list[tuple[float, int | None]] = []

    def start(self) -> None:
        if self._trace is None and self._is_wanted():
            self._trace = Trace()
        self._step_start = perf_counter()

    def step(self, num_samples: int | None = None) -> None:
        """Ends a step, and starts the next."""
        self._steps.append((perf_counter() - self._step_start, num_samples))
        if self._trace is not None:
            self._trace.add(f"{STEP}#{self.step_num}", STEP, self._step_start)
        is_last = self.scheduler(self.step_num) is ProfilerState.RECORD_AND_RETURN
        self.step_num += 1
        if is_last or not self._is_wanted():
            self.stop()
        self.start()

    def stop(self) -> None:
        if self._trace is not None:
            self._trace.stop()
            self._spans, self._trace = self._trace.spans, None
            self.on_trace_ready(self)

    def __enter__(self) -> Profiler:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _is_wanted(self) -> bool:
        recording = (ProfilerState.RECORD, ProfilerState.RECORD_AND_RETURN)
        return not self.timer_only and self.scheduler(self.step_num) in recording

    def step_info(self, unit: str | None = None) -> str:
        """The mean time and the speed of the steps since the last call."""
        steps, self._steps = self._steps, []
        if not (seconds := sum(time for time, _ in steps)):
            return ""
        samples = sum(count or 0 for _, count in steps)
        count, unit = (samples, unit or "samples") if samples else (len(steps), "steps")
        return f" batch_cost: {seconds / len(steps):.5f} s ips: {count / seconds:.3f} {unit}/s"

    def export(self, path: str, format: str = "json") -> None:
        """Writes the last trace in the format of chrome://tracing and Perfetto."""
        if format != "json":
            raise NotImplementedError(f'export: the only format is "json", got {format!r}')
        thread = {"ph": "X", "pid": os.getpid(), "tid": 0}
        events = [
            {"name": name, "cat": kind, "ts": start * 1e6, "dur": seconds * 1e6, **thread}
            for name, kind, start, seconds in self._spans
        ]
        with open(path, "w") as file:
            json.dump({"traceEvents": events}, file)

    def summary(
        self,
        sorted_by: SortedKeys = SortedKeys.CPUTotal,
        op_detail: bool = True,
        thread_sep: bool = False,
        time_unit: str = "ms",
        views: SummaryView | Iterable[SummaryView] | None = None,
    ) -> None:
        """Prints the last trace. It has one thread and no parts of ops, which two options name."""
        for view in [views] if isinstance(views, SummaryView) else views or SummaryView:
            for line in table(self._spans, view, sorted_by, time_unit):
                print(line)
