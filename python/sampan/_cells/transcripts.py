"""Turns a pasted transcript into the plain code that does the same, line for line."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from sampan._cells.magics import without_magics
from sampan._cells.prompts import Transcript, read_transcript

#: These show something themselves.
_PRINTERS = ("print", "display")
#: The body of such a cell need not be Python, as under %%writefile.
_CELL_MAGIC = re.compile(r"\s*^%%(?!time\b)", re.MULTILINE)


class PlainCode(NamedTuple):
    source: str
    has_prompts: bool
    #: The numbers of the lines that were taken for output, from 1.
    output: list[int]


def _expressions(node: ast.AST) -> Iterator[ast.Expr]:
    """The statements whose values an interactive Python would print, in order."""
    if isinstance(node, ast.Expr):
        yield node
    elif not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        for child in ast.iter_child_nodes(node):
            yield from _expressions(child)


def _with_displays(transcript: Transcript, shows_last: bool) -> list[str]:
    lines = list(transcript.code)
    try:
        python = without_magics(lines)
        tree = ast.parse("\n".join(python))
    except (SyntaxError, ValueError):
        # Running it will give the error.
        return lines

    def insert(line: int, offset: int, text: str) -> None:
        encoded = lines[line - 1].encode()
        lines[line - 1] = encoded[:offset].decode() + text + encoded[offset:].decode()

    for statement in reversed(list(_expressions(tree))):
        first, value = statement.lineno - 1, statement.value
        is_prompted = first in transcript.prompted and python[first] == transcript.code[first]
        is_shown = (shows_last and statement is tree.body[-1]) or (
            isinstance(value, ast.Call) and ast.unparse(value.func) in _PRINTERS
        )
        if is_prompted and not is_shown:
            insert(statement.end_lineno or 0, statement.end_col_offset or 0, ")")
            insert(statement.lineno, statement.col_offset, "display(")
    return lines


def plain_code(source: str, shows_last: bool) -> PlainCode:
    """`shows_last` says that the value of the last statement will be shown anyway."""
    if _CELL_MAGIC.match(source):
        return PlainCode(source, False, [])
    transcript = read_transcript(source)
    lines = _with_displays(transcript, shows_last) if transcript.prompted else transcript.code
    for number, text in transcript.output.items():
        lines[number] = text if text.startswith("#") else f"# {text}"
    output = [number + 1 for number, text in transcript.output.items() if not text.startswith("#")]
    return PlainCode("\n".join(lines), bool(transcript.prompted), output)


def transcribed(pasted: str) -> str | None:
    """Text without prompts stays as it is pasted: its margin may fit the place where it goes."""
    plain = plain_code(pasted, shows_last=False)
    return plain.source if plain.has_prompts else None
