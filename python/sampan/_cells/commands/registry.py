"""How a command declares its flags, and how it fails."""

import argparse
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import NoReturn

#: Takes the words after its name. It fails by an OSError or a ValueError, or by a status.
Command = Callable[[list[str]], int | None]

COMMANDS: dict[str, Command] = {}


class UsageError(Exception):
    """Something that only a real shell can do. Unlike a command's failure, it ends the cell."""

    # Keeps Sampan's own modules out of the report.
    __module__ = "builtins"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{self.prog}: {message}")


def command(
    *flags: str, least: int = 0, respell: Callable[[list[str]], list[str]] = list
) -> Callable[[Callable[[Namespace], int | None]], Command]:
    """Each of `flags` lists the spellings of one, and ends in `=` if it takes a value.

    The function gets each under its first spelling, and the `least` or more other words as `words`.
    """

    def register(function: Callable[[Namespace], int | None]) -> Command:
        def run(words: list[str]) -> int | None:
            parser = _Parser(function.__name__, add_help=False, allow_abbrev=False)
            for flag in flags:
                names = flag.rstrip("=").split()
                action = "store" if flag.endswith("=") else "store_true"
                parser.add_argument(*names, dest=names[0].lstrip("-"), action=action)
            given, rest = parser.parse_known_args(respell(words))
            end = rest.index("--") if "--" in rest else len(rest)
            if unknown := [word for word in rest[:end] if word.startswith("-")]:
                known = " ".join(flag.split()[0].rstrip("=") for flag in flags) or "none"
                parser.error(f"Sampan has no flag `{unknown[0]}`. It has: {known}")
            given.words = rest[:end] + rest[end + 1 :]
            if len(given.words) < least:
                raise ValueError("missing operand")
            return function(given)

        COMMANDS[function.__name__] = run
        return run

    return register


def complain(name: str, error: Exception) -> None:
    reason: object = error
    if isinstance(error, OSError) and error.filename is not None:
        reason = f"{error.filename}: {error.strerror}"
    print(f"{name}: {reason}", file=sys.stderr)


def for_each(name: str, words: Iterable[str], act: Callable[[str], object]) -> int:
    """Goes on after a failure, and returns the status."""
    status = 0
    for word in words:
        try:
            act(word)
        except (OSError, ValueError) as error:
            complain(name, error)
            status = 1
    return status


def write_bytes(data: bytes) -> None:
    """To the standard output, which takes only text while it is captured."""
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    else:
        sys.stdout.write(data.decode(errors="replace"))
