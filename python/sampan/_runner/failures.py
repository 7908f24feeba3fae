"""Describes why a cell failed and, where that is known, how to mend it."""

from traceback import walk_tb
from typing import Any

from sampan._runner.tracebacks import format_error


def _failing_line(error: BaseException, filename: str) -> int | None:
    """The innermost line of the cell that led to `error`."""
    if isinstance(error, SyntaxError) and error.filename == filename:
        return error.lineno
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None


def failure(error: BaseException, source: str, filename: str) -> dict[str, Any]:
    return {
        "name": type(error).__name__,
        "message": str(error),
        "text": format_error(error).rstrip(),
        "line": _failing_line(error, filename),
    }
