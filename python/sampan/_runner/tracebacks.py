"""Describes an exception by the user's lines alone."""

import os
from traceback import FrameSummary, TracebackException

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def _is_internal(frame: FrameSummary) -> bool:
    return frame.filename.startswith((_PACKAGE, "<frozen importlib"))


def _hide_internal_frames(report: TracebackException) -> None:
    report.stack[:] = [frame for frame in report.stack if not _is_internal(frame)]
    grouped = getattr(report, "exceptions", None) or ()  # Python 3.10 has no exception groups.
    for linked in (report.__cause__, report.__context__, *grouped):
        if linked is not None:
            _hide_internal_frames(linked)


def format_error(error: BaseException) -> str:
    report = TracebackException.from_exception(error)
    if os.environ.get("SAMPAN_TRACEBACK") != "full":
        _hide_internal_frames(report)
    return "".join(report.format())
