"""Finds the typographer's characters that blogs and input methods put into code."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

_PLAIN = {
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
    **dict.fromkeys("\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2018\u2019\u2032", "'"),
    **dict(zip("\u3001\u3002\u3010\u3011\u300a\u300b\xd7\xf7", ",.[]<>*/", strict=True)),
    "\u2026": "...",
}


def _curly(straight: str) -> str:
    """The patterns of a string that has a curly quote at one end or both."""
    bent = "".join(character for character, plain in _PLAIN.items() if plain == straight)
    left, right = "\u201c\u201d" if straight == '"' else "\u2018\u2019"
    unquoted = f"[^{bent}\\n]"
    # An apostrophe has a letter after it.
    end = "(?![A-Za-z])"
    return "|".join(
        (
            f"{left}(?:{unquoted}|{left}{unquoted}*{right}{end})*{right}{end}",
            f"[{bent}](?:\\\\.|[^\\\\\\n])*?[{bent}{straight}]{end}",
            f"{straight}[^\\n]*?[{bent}]{end}",
        )
    )


_SHORT = r""""(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'"""
_CURLY = "(?P<short>{}|{})".format(*map(_curly, "\"'"))
#: Comments, strings, strings with curly quotes, and characters outside all of these.
_PIECES = {
    "Python": (
        r"\#[^\n]*",
        rf"""(?P<string>"{{3}}(?:\\.|.)*?"{{3}}|'{{3}}(?:\\.|.)*?'{{3}}|{_SHORT})""",
        # Markdown editors curl only some of three quotes.
        '(?P<long>[\u201c\u201d][\u201c\u201d"]{2}.*?[\u201c\u201d"]{3}'
        "|[\u2018\u2019][\u2018\u2019']{2}.*?[\u2018\u2019']{3})",
        _CURLY,
        "(?P<stray>\uff03[^\\n]*|\u2026+|[^\\x00-\\x7f])",
    ),
    "JavaScript": (
        r"//[^\n]*|/\*.*?\*/|(?<=[(=,:]) ?/(?![/*])(?:\\.|[^\\/\n])+/",
        rf"(?P<string>`(?:\\.|[^\\`])*`|{_SHORT})",
        _CURLY,
        "(?P<stray>\u2026+|[^\\x00-\\x7f])",
    ),
}
_F_PREFIX = re.compile(r"\b(?:r?f|fr)\Z", re.IGNORECASE)
#: The code in an f-string, up to its format, and in a template of JavaScript.
_FIELD = re.compile(r"\{\{|\{((?:\[[^\]]*\]|\([^)]*\)|[^{}:])*)")
_PLACEHOLDER = re.compile(r"\$\{([^}]*)")


class Slip(NamedTuple):
    #: Both are counted from 0.
    line: int
    column: int
    found: str
    plain: str

    def explained(self, language: str) -> str:
        character = self.found[0]
        name = f"{unicodedata.name(character).lower()}, U+{ord(character):04X}"
        shown = f"{character} ({name})" if character.isprintable() else f"an invisible {name}"
        advice = {"": "delete it", " ": "use a plain space"}.get(self.plain, f"use {self.plain}")
        return f"{language} cannot read {shown}: {advice}"


def _fields(code: str, start: int, end: int, language: str) -> Iterator[tuple[int, int]]:
    """Where the string from `start` to `end` holds code."""
    is_python = language == "Python"
    if _F_PREFIX.search(code, max(start - 2, 0), start) if is_python else code[start] == "`":
        found = (_FIELD if is_python else _PLACEHOLDER).finditer(code, start, end)
        yield from (field.span(1) for field in found if field[1])


def _replacements(code: str, language: str, *span: int) -> Iterator[tuple[int, str, str]]:
    for piece in re.compile("|".join(_PIECES[language]), re.DOTALL).finditer(code, *span):
        start, end = piece.span()
        if piece.lastgroup in ("long", "short"):
            width = 3 if piece.lastgroup == "long" else 1
            quotes = (*range(start, start + width), *range(end - width, end))
            yield from ((i, code[i], _PLAIN[code[i]]) for i in quotes if code[i] in _PLAIN)
        if piece.lastgroup in ("long", "short", "string"):
            for field in _fields(code, start, end - 1, language):
                yield from _replacements(code, language, *field)
        elif piece.lastgroup == "stray" and (character := code[start]) in _PLAIN:
            # A Chinese ellipsis is two characters long.
            yield start, piece[0] if character == "\u2026" else character, _PLAIN[character]


def slips_in(lines: list[str], language: str) -> list[Slip]:
    code = "\n".join(lines)
    slips, line, counted = [], 0, 0
    for at, found, plain in sorted(_replacements(code, language)):
        line, counted = line + code.count("\n", counted, at), at
        slips.append(Slip(line, at - code.rfind("\n", 0, at) - 1, found, plain))
    return slips


def described(lines: list[str], slips: list[Slip], language: str) -> dict[str, Any]:
    """The fields of a failure that blame the first slip, and mend them all."""
    mended = list(lines)
    for line, column, found, plain in reversed(slips):
        mended[line] = mended[line][:column] + plain + mended[line][column + len(found) :]
    return {
        "message": slips[0].explained(language),
        "line": slips[0].line + 1,
        "column": slips[0].column + 1,
        "repair": {"reason": "punctuation", "source": "\n".join(mended)},
    }


def slip_in_javascript(source: str, line: int) -> dict[str, Any] | None:
    """JavaScript takes many of these characters, so one counts only on the line of the error."""
    lines = source.split("\n")
    slips = slips_in(lines, "JavaScript")
    is_blamed = any(slip.line + 1 == line and slip.plain != " " for slip in slips)
    return described(lines, slips, "JavaScript") if is_blamed else None
