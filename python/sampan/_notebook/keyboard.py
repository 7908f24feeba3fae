"""`input` and `getpass`, through a field under the cell."""

import builtins
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from sampan._environment.import_hooks import around_import

#: Waits for a line under a prompt, hidden or not. None after Stop, and False if it cannot wait.
ReadLine = Callable[[str, bool], str | Literal[False] | None]

_NO_FIELD = (
    "input cannot wait for you here. It needs a running cell, on a site with HTTPS, in a browser "
    "with shared memory"
)


def connect_keyboard(read_line: ReadLine) -> None:
    def read(prompt: str, is_secret: bool) -> str:
        line = read_line(prompt, is_secret)
        if line is False:
            raise EOFError(_NO_FIELD)
        if line is None:
            # Stop's own interrupt ends this sleep, unless the cell has caught it before.
            time.sleep(1)
            raise KeyboardInterrupt
        print(prompt + ("········" if is_secret else line))
        return line

    def input(prompt: object = "", /) -> str:
        """Reads a line from a field under the cell."""
        if sys.stdin is not stdin:
            return read_stdin(prompt)
        return read(str(prompt), False)

    def getpass(prompt: str = "Password: ", stream: object = None) -> str:
        """Reads a line from a field under the cell, and does not show it."""
        return read(str(prompt), True)

    @contextmanager
    def with_field(module: Any) -> Iterator[None]:
        yield
        module.getpass = getpass

    stdin, read_stdin = sys.stdin, builtins.input
    vars(builtins)["input"] = input
    around_import("getpass", with_field)
