"""Describes an exception by the user's lines alone."""

import os
import re
import sys
from traceback import FrameSummary, TracebackException

from sampan._generated.ops import get_dialect
from sampan._modules.missing import PADDLE_2_HINT

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
#: What NumPy and Python say to `loss.numpy()[0]` and its like, when the loss has no axis.
_NO_AXIS = re.compile(
    "array is 0-dimensional|iteration over a 0-d array|len\\(\\) of unsized object"
    "|'(float|int|bool)' object is not (subscriptable|iterable)"
)
_NO_MODULE_HINT = (
    "If it is a file of yours, put it in the working folder. If it is a package in pure Python, "
    "a cell can get it by `%pip install NAME`."
)


def _is_internal(frame: FrameSummary) -> bool:
    is_ipython = f"{os.sep}IPython{os.sep}" in frame.filename
    return is_ipython or frame.filename.startswith((_PACKAGE, "<frozen importlib", "<frozen runpy"))


def _hide_internal_frames(report: TracebackException) -> None:
    report.stack[:] = [frame for frame in report.stack if not _is_internal(frame)]
    grouped = getattr(report, "exceptions", None) or ()  # Python 3.10 has no exception groups.
    for linked in (report.__cause__, report.__context__, *grouped):
        if linked is not None:
            _hide_internal_frames(linked)


def _suggests_paddle_2(error: BaseException, report: TracebackException) -> bool:
    if "paddle" not in sys.modules or get_dialect() == 2 or not _NO_AXIS.search(str(error)):
        return False
    line = report.stack[-1].line or "" if report.stack else ""
    return "object is not" not in str(error) or ".tolist()" in line


def _hint(error: BaseException, report: TracebackException) -> str | None:
    if _suggests_paddle_2(error, report):
        return PADDLE_2_HINT
    if sys.platform == "emscripten" and re.fullmatch(r"No module named '\w+'", str(error)):
        return _NO_MODULE_HINT
    return None


def format_error(error: BaseException) -> str:
    report = TracebackException.from_exception(error)
    if os.environ.get("SAMPAN_TRACEBACK") != "full":
        _hide_internal_frames(report)
    hint = _hint(error, report)
    return "".join(report.format()) + (f"Hint: {hint}\n" if hint else "")
