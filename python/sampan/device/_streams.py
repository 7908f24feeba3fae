"""Streams and events. A device has one queue here, so its work runs in the order it was given."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from sampan._bridge.place import gpu_named, making_on, place_named
from sampan._generated import ops


def _named(device: object) -> str:
    """The full name of a device, or of the default one."""
    with making_on(None if device is None else gpu_named(device)):
        return ops.place_name()


class Event:
    """A moment in a device's work. Recording it waits for the work before it."""

    def __init__(
        self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False
    ) -> None:
        if interprocess:
            raise NotImplementedError("Event: an event cannot be shared between processes")
        self._seconds: float | None = None

    def record(self, stream: Stream | None = None) -> None:
        (stream or current_stream()).synchronize()
        self._seconds = perf_counter()

    def query(self) -> bool:
        """Whether the work before it is done, which `record` has made sure of."""
        return True

    def synchronize(self) -> None:
        """Returns at once, since `record` has waited."""

    def elapsed_time(self, end_event: Event) -> float:
        """The milliseconds from this event to `end_event`."""
        if self._seconds is None or end_event._seconds is None:
            raise RuntimeError("elapsed_time: record both events first")
        return (end_event._seconds - self._seconds) * 1000


class Stream:
    """A name for the queue of a device. Streams of one device never overlap."""

    def __init__(self, device: object = None, priority: int = 2) -> None:
        if priority != 2:
            raise NotImplementedError("Stream: a device has one queue, whose priority is 2")
        self._name = _named(device)
        self.device = place_named(self._name)

    def synchronize(self) -> None:
        ops.synchronize(self._name)

    def query(self) -> bool:
        """Waits until the work is done, and says so."""
        self.synchronize()
        return True

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        event.synchronize()

    def wait_stream(self, stream: Stream) -> None:
        if stream.device != self.device:
            stream.synchronize()


_current: dict[str, Stream] = {}


def current_stream(device: object = None) -> Stream:
    """The stream that was last set for a device, or for the default one."""
    return _current.setdefault(_named(device), Stream(device))


def set_stream(stream: Stream) -> Stream:
    """Makes `stream` the current one of its device, and returns the one that was."""
    before, _current[stream._name] = current_stream(stream.device), stream
    return before


@contextmanager
def stream_guard(stream: Stream | None = None) -> Iterator[None]:
    """A block in which `stream` is the current one, and its device the default."""
    stream = stream or current_stream()
    before = set_stream(stream)
    try:
        with making_on(stream.device):
            yield
    finally:
        set_stream(before)


StreamContext = stream_guard


def is_current_stream_capturing() -> bool:
    """Whether work goes into a CUDA graph, which Sampan never makes."""
    return False
