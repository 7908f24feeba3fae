"""The commands that read a file, or a pipe."""

import re
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from sampan._cells.commands.registry import UsageError, command, for_each, write_bytes

READERS = ("cat", "grep", "head", "tail", "wc")
#: How the name of a pipe's file starts.
PIPE = "sampan-pipe-"


@command(least=1)
def cat(given: Namespace) -> int:
    return for_each("cat", given.words, lambda path: write_bytes(Path(path).read_bytes()))


def _with_n(words: list[str]) -> list[str]:
    """`-5` is short for `-n5`."""
    return [re.sub(r"^-(?=\d+$)", "-n", word) for word in words[:1]] + words[1:]


def _print_lines(
    name: str, given: Namespace, select: Callable[[Iterable[bytes], int], Iterable[bytes]]
) -> int:
    if not (count := given.n or "10").isdecimal():
        raise UsageError(f"{name}: Sampan takes only a plain number after -n, got `{count}`")

    def show(path: str) -> None:
        with open(path, "rb") as file:
            if len(given.words) > 1:
                print(f"==> {path} <==")
            write_bytes(b"".join(select(file, int(count))))

    return for_each(name, given.words, show)


@command("-n --lines=", least=1, respell=_with_n)
def head(given: Namespace) -> int:
    return _print_lines("head", given, islice)


@command("-n --lines=", least=1, respell=_with_n)
def tail(given: Namespace) -> int:
    return _print_lines("tail", given, deque)


@command("-l --lines", least=1)
def wc(given: Namespace) -> int:
    if not given.l:
        raise UsageError("wc: Sampan counts only lines, with -l")

    def count(path: str) -> None:
        name = [] if Path(path).name.startswith(PIPE) else [path]
        print(Path(path).read_bytes().count(b"\n"), *name)

    return for_each("wc", given.words, count)


def _as_extended(found: re.Match[str]) -> str:
    """In grep's basic expressions, these are special only after a backslash."""
    if found[0][-1] not in "|+?(){}":
        return found[0]
    return found[0][1:] or f"\\{found[0]}"


@command("-v --invert-match", "-i --ignore-case", "-E", "-F", least=2)
def grep(given: Namespace) -> int:
    pattern, *paths = given.words
    if given.F:
        pattern = re.escape(pattern)
    elif not given.E:
        pattern = re.sub(r"\\.|[|+?(){}]", _as_extended, pattern)
    if "[:" in pattern:
        raise UsageError("grep: Sampan has no classes such as [:digit:]")
    try:
        search = re.compile(pattern, re.IGNORECASE if given.i else 0).search
    except re.error as error:
        raise ValueError(f"{given.words[0]}: {error}") from None
    lines = [
        f"{path}:{line}" if len(paths) > 1 else line
        for path in paths
        for line in Path(path).read_text("utf-8", "replace").splitlines()
        if bool(search(line)) != given.v
    ]
    for line in lines:
        print(line)
    return 0 if lines else 1
