"""`input` and `getpass`, through a field under the cell."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sampan._environment.import_hooks import around_import

#: Shows the field with a prompt, hiding the text or not. False if the page cannot.
OpenField = Callable[[str, bool], bool]
#: Waits a moment for the line, and returns None if it has not come.
PollField = Callable[[], str | None]

_NO_FIELD = (
    "input cannot wait for you here. It needs a running cell, in a notebook that you have "
    "trusted, on a site with HTTPS, in a browser with shared memory"
)


def connect_keyboard(open_field: OpenField, poll_field: PollField) -> None:
    def read(prompt: str, is_secret: bool) -> str:
        if not open_field(prompt, is_secret):
            raise EOFError(_NO_FIELD)
        # Python notices Stop only between these calls.
        while (line := poll_field()) is None:
            pass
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
