"""Tells code from strings and comments, in text that need not be valid Python."""

import re

_MARK = re.compile(r"""\\.?|\#|"{3}|'{3}|["'()\[\]{}]""")


class Nesting:
    """What is still open after the lines that it has been given."""

    def __init__(self) -> None:
        self.quote = ""
        #: For each open bracket, its line up to and including it.
        self.brackets: list[str] = []
        self.in_comment = self._is_joined = False

    @property
    def in_string(self) -> bool:
        """Whether the next line would start inside a string."""
        return len(self.quote) == 3 or (bool(self.quote) and self._is_joined)

    @property
    def continues(self) -> bool:
        """Whether the next line would belong to the same statement."""
        return self.in_string or self._is_joined or bool(self.brackets)

    def feed(self, line: str) -> None:
        self.quote = self.quote if self.in_string else ""
        self.in_comment = self._is_joined = False
        at = 0
        while not self.in_comment and (found := _MARK.search(line, at)):
            mark, at = found[0], found.end()
            if mark.startswith("\\"):
                self._is_joined = mark == "\\"
            elif self.quote:
                if mark.startswith(self.quote):
                    self.quote, at = "", found.start() + len(self.quote)
            elif mark == "#":
                self.in_comment = True
            elif mark[0] in "\"'":
                self.quote = mark
            elif mark in "([{":
                self.brackets.append(line[:at])
            else:
                del self.brackets[-1:]
