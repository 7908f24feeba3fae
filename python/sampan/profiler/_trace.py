"""Records when each op and each named block of a thread ran."""

from __future__ import annotations

import sys
from contextlib import ContextDecorator
from time import perf_counter
from types import FrameType
from typing import Any, ClassVar, NamedTuple

from sampan._bridge.wire import between_calls
from sampan._generated import ops

OPERATOR, BLOCK, STEP = "Operator", "UserDefined", "ProfileStep"


class Span(NamedTuple):
    name: str
    kind: str
    start: float
    seconds: float


class Trace:
    """Records from its creation until `stop`."""

    running: ClassVar[Trace | None] = None

    def __init__(self) -> None:
        if Trace.running is not None:
            raise RuntimeError("Profiler: another one is recording; stop that first")
        self.spans: list[Span] = []
        self._op: FrameType | None = None
        self._op_start = 0.0
        self._place = ops.place_name()
        self._outer_hook = sys.getprofile()
        Trace.running = self
        sys.setprofile(self._observe)

    def stop(self) -> None:
        sys.setprofile(self._outer_hook)
        Trace.running = None

    def add(self, name: str, kind: str, start: float) -> None:
        self.spans.append(Span(name, kind, start, perf_counter() - start))

    def _observe(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call" and self._op is None and frame.f_globals is vars(ops):
            self._op, self._op_start = frame, perf_counter()
        elif event == "return" and frame is self._op:
            if self._place != "cpu":
                between_calls(ops.synchronize, self._place)
            self._op = None
            self.add(frame.f_code.co_name, OPERATOR, self._op_start)


class RecordEvent(ContextDecorator):
    """Names a block, a function, or the time from `begin` to `end`, for the profiler."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._starts: list[float] = []

    def begin(self) -> None:
        self._starts.append(perf_counter())

    def end(self) -> None:
        if not self._starts:
            raise RuntimeError(f"RecordEvent: {self.name} has not begun")
        start = self._starts.pop()
        if Trace.running is not None:
            Trace.running.add(self.name, BLOCK, start)

    def __enter__(self) -> RecordEvent:
        self.begin()
        return self

    def __exit__(self, *_: Any) -> None:
        self.end()
