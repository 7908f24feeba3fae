"""Stands in for the IPython commands that do no harm, and names the others."""

import re
import sys

from sampan._cells.nesting import Nesting

_HARMLESS = re.compile(r"%(matplotlib|config|(re)?load_ext|autoreload)\b")
_INSTALL = re.compile(r"[!%$]?\s*(python[\d.]*\s+-m\s+)?(pip[\d.]*|conda)(\s+-\S+)*\s+install\b")
_COMMAND = re.compile(r"(\w+\s*=\s*)?(?P<command>%%?\w*|!(?!=)\s*\S*)")
#: How Jupyter writes a command when it exports a notebook as a script.
_EXPORTED = re.compile(r"""get_ipython\(\)\.(?:(system)|run_line_magic|magic)\(u?['"](.*)['"]\)""")
_NOTE = f"__import__('importlib').import_module({__name__!r}).decline_install()"
_ADVICE = {
    "%%javascript": "this is a JavaScript cell, which runs only as one in the notebook's page",
    "%time": "put %%time on the first line of the cell instead",
    "%timeit": "put %%time on the first line of the cell, or use the timeit module",
    "%%time": "it must be the first line of the cell",
}


class UsageError(SyntaxError):
    """IPython's name for a command that it cannot run."""

    # Keeps Sampan's own modules out of the report.
    __module__ = "builtins"


def decline_install() -> None:
    print("Nothing was installed. Paddle is already here: import paddle", file=sys.stderr)


def is_timed(lines: list[str]) -> bool:
    return next(filter(None, map(str.strip, lines)), "") == "%%time"


def _as_typed(text: str) -> str:
    if not (call := _EXPORTED.fullmatch(text)):
        return text
    return ("!" if call[1] else "%") + re.sub(r"""['"], ['"]""", " ", call[2], count=1)


def without_magics(lines: list[str], filename: str) -> list[str]:
    kept: list[str] = []
    nesting = Nesting()
    is_joined = False
    for number, line in enumerate(lines, 1):
        text = "" if nesting.continues else _as_typed(line.strip())
        indent = line[: len(line) - len(line.lstrip())]
        if is_joined:
            kept.append("")
        elif _INSTALL.match(text):
            kept.append(indent + _NOTE)
        elif _HARMLESS.match(text) or (text == "%%time" and not "".join(kept).strip()):
            kept.append(f"{indent}pass")
        elif found := _COMMAND.match(text):
            command = found["command"]
            kind = "shell commands" if command.startswith("!") else "IPython's magic commands"
            advice = _ADVICE.get(command, f"Sampan does not run {kind}")
            place = (filename, number, len(indent) + 1, line, number, len(line.rstrip()) + 1)
            raise UsageError(f"cannot run `{command}` on line {number}: {advice}", place)
        else:
            nesting.feed(line)
            kept.append(line)
            continue
        is_joined = line.endswith("\\")
    return kept
