"""What Stop does to Python in the browser, beyond raising one KeyboardInterrupt."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

#: Code that catches the interrupt has so many seconds more, as to save its work.
_GRACE = 1.0
#: Where Pyodide has the standard library and all packages.
_LIBRARIES = ("/lib/", "<frozen ")
_TYPE_CHECKS = ("__instancecheck__", "__subclasscheck__", "__subclasshook__", "_check_methods")
#: Python 3.12 has brought this, and Pyodide is later.
_monitoring: Any = getattr(sys, "monitoring", None)
_TOOL = 3


def _is_in_import(frame: FrameType | None) -> bool:
    """Whether a library is being loaded, which would stay half made if that were interrupted."""
    # Code that a library generates, as for a dataclass, has a name such as "<string>".
    while frame is not None and frame.f_code.co_filename.startswith((*_LIBRARIES, "<")):
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _is_in_type_check(frame: FrameType | None) -> bool:
    """Pyodide makes these as it passes a value to JavaScript, and would give a ConversionError."""
    return frame is not None and frame.f_code.co_name in _TYPE_CHECKS


def _is_between_tasks(frame: FrameType | None) -> bool:
    """Whether only the event loop or this module runs. The loop would lose the cell that awaits."""
    while frame is not None and frame.f_code.co_filename.startswith(_LIBRARIES):
        if frame.f_back is None:
            return not frame.f_code.co_filename.endswith("_notebook/session.py")
        frame = frame.f_back
    return False


def _being_handled() -> Iterator[BaseException]:
    error = sys.exc_info()[1]
    while error is not None:
        yield error
        error = error.__context__


def _tasks() -> set[Any]:
    asyncio = sys.modules.get("asyncio")
    return set() if asyncio is None else asyncio.all_tasks(asyncio.get_event_loop())


class Stopper:
    """`interrupt_again` has the host send the signal once more, a few bytecodes later."""

    def __init__(self, interrupt_again: Callable[[], None]) -> None:
        self._interrupt_again = interrupt_again
        self._deadline = 0.0
        _monitoring.use_tool_id(_TOOL, "Stop")
        _monitoring.register_callback(_TOOL, _monitoring.events.LINE, self._on_line)
        signal.signal(signal.SIGINT, self._on_signal)
        # The task keeps these errors for whoever awaits it. Pyodide would also end the worker.
        loop = sys.modules["asyncio"].get_event_loop()
        loop._keyboard_interrupt_handler = loop._system_exit_handler = lambda *_: None

    def has_tasks(self) -> bool:
        return bool(_tasks())

    def finish(self) -> None:
        _monitoring.set_events(_TOOL, 0)
        for task in _tasks():
            task.cancel()

    def _on_signal(self, _number: int, frame: FrameType | None) -> None:
        if _is_in_import(frame) or _is_in_type_check(frame) or _is_between_tasks(frame):
            self._interrupt_again()
            return
        self._deadline = time.monotonic() + _GRACE
        _monitoring.set_events(_TOOL, _monitoring.events.LINE)
        raise KeyboardInterrupt

    def _on_line(self, code: CodeType, _line: int) -> object:
        """Ends a loop that swallows the interrupt, at its next line outside the `try`."""
        if code.co_filename.startswith(_LIBRARIES):
            return _monitoring.DISABLE
        is_cleaning_up = any(isinstance(error, KeyboardInterrupt) for error in _being_handled())
        if time.monotonic() > self._deadline and not is_cleaning_up:
            raise KeyboardInterrupt
        return None
