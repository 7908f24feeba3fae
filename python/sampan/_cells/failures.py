"""Describes why a cell failed and, where that is known, how to mend it."""

import ast
from contextlib import suppress
from traceback import walk_tb
from typing import Any

from sampan._cells.magics import UsageError, without_magics
from sampan._cells.prompts import lines_of
from sampan._environment.tracebacks import format_error

#: web/src/kernel/protocol.ts declares its fields.
Failure = dict[str, Any]

_NO_BOSTON = "scikit-learn has removed load_boston. These lines replace it:"


def _failing_line(error: BaseException, filename: str) -> int | None:
    """The innermost line of the cell that led to `error`."""
    if isinstance(error, SyntaxError) and error.filename == filename:
        return error.lineno
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None


def _described(error: BaseException, filename: str) -> Failure:
    message = ""
    # A learner's own exception may have a broken `__str__`.
    with suppress(Exception):
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    return {
        "name": type(error).__name__,
        "message": message,
        "text": format_error(error).rstrip(),
        "line": _failing_line(error, filename),
    }


def _of_punctuation(error: SyntaxError, source: str, filename: str) -> Failure | None:
    from sampan._cells.punctuation import described, slips_in

    lines = lines_of(source)
    slips = slips_in(without_magics(lines), "Python")
    # A full-width letter is valid in a name, and so no reason to hide an error elsewhere.
    is_elsewhere = all(f"x{slip.found}".isidentifier() for slip in slips)
    if not slips or (is_elsewhere and all(slip.line + 1 != error.lineno for slip in slips)):
        return None
    found = described(lines, slips, "Python")
    line, column = found["line"], found["column"]
    place = (filename, line, column, lines[line - 1], line, column + 1)
    return _described(SyntaxError(found["message"], place), filename) | found


def _of_boston(plain: Failure, source: str) -> Failure | None:
    from sampan._cells.boston import REPLACEMENT, with_own_boston

    lines = lines_of(source)
    repaired = with_own_boston(lines, ast.parse("\n".join(without_magics(lines))))
    if repaired is None:
        return None
    repair = {"reason": "load_boston", "source": repaired}
    advice = f"{_NO_BOSTON}\n\n{REPLACEMENT.rstrip()}"
    return plain | {"message": advice, "text": f"{plain['text']}\n\n{advice}", "repair": repair}


def _wants_boston(error: BaseException, source: str) -> bool:
    if "load_boston" not in source or "def load_boston" in source:
        return False
    if isinstance(error, ImportError):
        return (error.name or "").startswith("sklearn") or "load_boston" in str(error)
    # The import that failed may have been in an earlier cell.
    name = error.name if isinstance(error, NameError) else None
    return name in ("load_boston", "sklearn") or f"{name}.load_boston" in source


def failure(error: BaseException, source: str, filename: str) -> Failure:
    plain = _described(error, filename)
    if isinstance(error, SyntaxError) and error.filename == filename:
        if isinstance(error, UsageError) or source.isascii():
            return plain
        return _of_punctuation(error, source, filename) or plain
    if _wants_boston(error, source):
        return _of_boston(plain, source) or plain
    return plain
