"""Reads a command line as a shell does, and runs it."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import NamedTuple

# Each adds its commands.
from sampan._cells.commands import archives, downloads, files, listings, programs  # noqa: F401
from sampan._cells.commands.registry import COMMANDS, Command, UsageError, complain
from sampan._cells.commands.texts import PIPE, READERS

#: Of a word. `>=` and `<=` are in one, for `pip install numpy>=2`.
_PIECE = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?:[^\s'"\\;&|<>()`]|[<>]=)+"""
_TOKEN = re.compile(
    r"[ \t\r]+|\\\n|#[^\n]*|(?P<joint>&&|\|\|?|[;\n])|(?P<redirect>2>&1|[12&]?>>?)"
    rf"|(?P<word>(?:{_PIECE})+)|(?P<other>.)",
    re.DOTALL,
)
_VARIABLE = re.compile(r"\\([\\$\"])|\$(\w+)|\$\{(\w+)\}")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


class _Step(NamedTuple):
    #: What stands between it and the step before.
    joint: str
    #: As typed, with their quotes.
    words: list[str]
    #: Each sign, such as `>`, with its file.
    redirects: list[tuple[str, str]]


def _parsed(line: str) -> list[_Step]:
    steps = [_Step(";", [], [])]
    tokens = (token for token in _TOKEN.finditer(line) if token.lastgroup)
    for token in tokens:
        text, step = token[0], steps[-1]
        if token["word"]:
            step.words.append(text)
        elif token["joint"]:
            if step.words or step.redirects:
                steps.append(_Step(text, [], []))
        elif text == "2>&1":
            step.redirects.append((text, ""))
        elif token["redirect"]:
            if not (file := next(tokens, None)) or not file["word"]:
                raise UsageError(f"`{text}` needs a file after it")
            step.redirects.append((text, file[0]))
        elif text in "'\"":
            raise UsageError(f"the quote {text} is not closed")
        else:
            raise UsageError(f"Sampan's shell cannot run `{text}`. Use Python for this")
    return steps


def _substituted(found: re.Match[str]) -> str:
    # Taking it for empty, as a shell does, would turn `rm -r $A/*` against the root.
    if not found[1] and (name := found[2] or found[3]) not in os.environ:
        raise ValueError(f"the variable {name} is not set")
    return found[1] or os.environ[name]


def _expanded(word: str) -> list[str]:
    """Without quotes, and with its variables, `~` and wildcards filled in."""
    text = pattern = ""
    for piece in re.findall(_PIECE, word, re.DOTALL):
        kind = piece[0]
        if kind in "'\\":
            plain = piece[1:-1] if kind == "'" else piece[1:].strip("\n")
        elif kind == '"':
            plain = _VARIABLE.sub(_substituted, piece[1:-1])
        else:
            plain = _VARIABLE.sub(_substituted, piece if text else os.path.expanduser(piece))
        text += plain
        pattern += glob.escape(plain) if kind in "'\"\\" else plain
    return (pattern != glob.escape(text) and sorted(glob.glob(pattern))) or [text]


def _command(name: str) -> Command:
    versioned = re.fullmatch(r"(?:.*/)?(python|pip)[\d.]*", name)
    usual = "python" if name == sys.executable else versioned[1] if versioned else name
    if usual not in COMMANDS:
        known = ", ".join(sorted(COMMANDS))
        raise UsageError(f"Sampan's shell has no command `{name}`. It has: {known}")
    return COMMANDS[usual]


def _words(step: _Step) -> Iterator[str]:
    """Sets the variables that come before the command, and yields the rest."""
    words = step.words[1:] if step.words[:1] == ["export"] else step.words[:]
    while words and _ASSIGNMENT.match(words[0]):
        name, _, value = _expanded(words.pop(0))[0].partition("=")
        os.environ[name] = value
    for word in words:
        yield from _expanded(word)


def _redirect(stack: ExitStack, sign: str, word: str) -> None:
    file = sys.stdout
    if word:
        mode = "a" if ">>" in sign else "w"
        file = stack.enter_context(open(_expanded(word)[0], mode, encoding="utf-8"))  # noqa: SIM115
    if sign[0] != "2":
        stack.enter_context(redirect_stdout(file))
    if sign[0] in "2&":
        stack.enter_context(redirect_stderr(file))


def _run_step(step: _Step) -> int:
    name = "sh"
    with ExitStack() as stack:
        try:
            words = list(_words(step))
            # An unknown command must not empty the file that it would have written.
            run = _command(name := words[0]) if words else None
            for sign, word in step.redirects:
                _redirect(stack, sign, word)
            return (run and run(words[1:])) or 0
        except (OSError, ValueError) as error:
            complain(name, error)
            return 1


def _join_by_files(steps: list[_Step], folder: str) -> None:
    """Commands run one after another, so a pipe is a file that one writes and the next is given."""
    for number, (writer, reader) in enumerate(pairwise(steps)):
        if reader.joint == "|":
            if reader.words[:1] not in ([name] for name in READERS):
                raise UsageError(f"Sampan's shell pipes only into {', '.join(READERS)}")
            pipe = shlex.quote(os.path.join(folder, f"{PIPE}{number}"))
            writer.redirects.insert(0, (">", pipe))
            reader.words.append(pipe)


def _run_steps(steps: list[_Step]) -> int:
    status, is_skipped = 0, False
    for step in steps:
        if step.joint != "|":
            is_skipped = step.joint == ("&&" if status else "||")
        if (step.words or step.redirects) and not is_skipped:
            status = _run_step(step)
    return status


def run_line(line: str) -> int:
    """Returns the status. As in a shell of its own, `cd` and variables last only for the line."""
    folder, environment, steps = os.getcwd(), dict(os.environ), _parsed(line)
    try:
        with TemporaryDirectory() as pipes:
            _join_by_files(steps, pipes)
            return _run_steps(steps)
    finally:
        os.environ.clear()
        os.environ.update(environment)
        if os.path.isdir(folder):
            os.chdir(folder)
