"""Turns IPython's commands into Python, line for line.

IPython translates most of them. Those that tutorials start with work without it.
"""

import os
import re
import sys
from collections.abc import Callable, Container, Iterator
from typing import Any

from sampan._cells.libraries import INLINE_BACKEND
from sampan._cells.nesting import Nesting
from sampan._cells.prompts import lines_of

#: These never reach a real shell, where they would install the real Paddle over Sampan.
INSTALLER = re.compile(
    r"[!%$]?\s*(?P<line>((\S*/)?python[\d.]*\s+-m\s+)?(pip[\d.]*|conda)(\s+-\S+)*\s+"
    r"(install\b.*|(list|show)\b[^|]*))"
)
_SETTING = re.compile(r"%(matplotlib|config|(?:re)?load_ext|autoreload)\b\s*(.*)")
_COMMAND = re.compile(
    r"(?:[\w.,\[\] ]+=\s*)?(?P<command>%%?\w*|!(?!=)\s*\S*)|\?\??[\w.*%]+$|[\w.*\[\]]+\?\??$"
)
#: Jupyter takes these without a `%`, alone in a cell.
_BARE = re.compile(r"(cd|ls|pwd)( +[\w.~/'\"-][^=\n]*)?")
#: How Jupyter writes a command when it exports a notebook as a script.
_EXPORTED = re.compile(r"""get_ipython\(\)\.(?:(system)|run_line_magic|magic)\(u?['"](.*)['"]\)""")
_THIS = f"__import__('importlib').import_module({__name__!r})"


class UsageError(SyntaxError):
    """IPython's name for a command that it cannot run."""

    # Keeps Sampan's own modules out of the report.
    __module__ = "builtins"


def run_installer(line: str) -> None:
    from sampan._cells.commands.line import run_line

    run_line(line)


def apply_setting(get_ipython: Callable[[], Any], name: str, line: str) -> None:
    """Runs a magic that a notebook can do without, if there is an IPython to run it."""
    if name == "matplotlib":
        # The page starts with the inline back end, and has no other. Runners draw nothing.
        if "matplotlib" not in sys.modules or os.environ.get("MPLBACKEND") != INLINE_BACKEND:
            return
        line = "inline"
    try:
        shell = get_ipython()
    except NameError:
        return
    try:
        if shell.find_line_magic(name):
            shell.run_line_magic(name, line)
    except ModuleNotFoundError as error:
        print(f"%{name} {line} did nothing. {error}", file=sys.stderr)


def _as_typed(text: str) -> str:
    if not (call := _EXPORTED.fullmatch(text)):
        return text
    typed = ("!" if call[1] else "%") + re.sub(r"""['"], ['"]""", " ", call[2], count=1)
    return typed if INSTALLER.fullmatch(typed) or _SETTING.match(typed) else text


def _replaced(lines: list[str], replace: Callable[[str, int], str]) -> Iterator[str]:
    """`replace` gets each command, joined where its lines end in `\\`, and its line's number."""
    nesting = Nesting()
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        text = "" if nesting.continues else _as_typed(line.strip())
        if not (INSTALLER.fullmatch(text) or _COMMAND.match(text)):
            nesting.feed(line)
            yield line
            continue
        last = number
        while text.endswith("\\"):
            last, more = next(numbered, (last, ""))
            text = f"{text[:-1]} {more.strip()}"
        yield line[: len(line) - len(line.lstrip())] + replace(text, number)
        yield from [""] * (last - number)


def without_magics(lines: list[str]) -> list[str]:
    return list(_replaced(lines, lambda _text, _number: "pass"))


def _first_line(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if line.strip()), 0)


def translated(
    source: str, filename: str, variables: Container[str], get_ipython: Callable[[], Any]
) -> tuple[str, bool]:
    """The cell as Python, and whether it starts with %%time."""
    if (bare := _BARE.fullmatch(source.strip())) and bare[1] not in variables:
        source = source.replace(bare[1], f"%{bare[1]}", 1)
    lines = lines_of(source)

    def refuse(text: str, number: int, reason: str) -> UsageError:
        found, line = _COMMAND.match(text), lines[number - 1]
        command = (found and found["command"]) or text
        place = (filename, number, len(line) - len(line.lstrip()) + 1, line, number, len(line) + 1)
        return UsageError(f"cannot run `{command}` on line {number}: {reason}", place)

    def by_ipython(text: str, number: int) -> str:
        try:
            shell = get_ipython()
        except NameError:
            raise refuse(text, number, "it needs IPython, which is not installed") from None
        return str(shell.input_transformer_manager.transform_cell(text)).strip()

    def translate(text: str, number: int) -> str:
        if installer := INSTALLER.fullmatch(text):
            if not re.search("[{$]", installer["line"]):
                return f"{_THIS}.run_installer({installer['line']!r})"
            # IPython fills in the variables.
            text = f"!{installer['line']}"
        if setting := _SETTING.match(text):
            return f"{_THIS}.apply_setting(get_ipython, *{setting.groups()!r})"
        if text.startswith("%%") and not text.endswith("?"):
            raise refuse(text, number, "it must be the first line of the cell")
        return by_ipython(text, number)

    if is_timed := lines[_first_line(lines)].strip() == "%%time":
        lines[_first_line(lines)] = ""
    start = _first_line(lines)
    if re.match(r"%%(javascript|js)\b", lines[start]):
        reason = "this is a JavaScript cell, which runs only as one in the notebook's page"
        raise refuse(lines[start], start + 1, reason)
    if lines[start].startswith("%%"):
        return "\n" * start + by_ipython("\n".join(lines[start:]), start + 1), is_timed
    return "\n".join(_replaced(lines, translate)), is_timed
