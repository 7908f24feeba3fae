"""Finds the typographer's characters that blogs and input methods put into code."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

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


_PIECE = re.compile(
    "|".join(
        (
            r"""(?P<string>"{3}(?:\\.|.)*?"{3}|'{3}(?:\\.|.)*?'{3})""",
            # Markdown editors curl only some of three quotes.
            '(?P<long>[\u201c\u201d][\u201c\u201d"]{2}.*?[\u201c\u201d"]{3}'
            "|[\u2018\u2019][\u2018\u2019']{2}.*?[\u2018\u2019']{3})",
            r""""(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|\#[^\n]*""",
            "(?P<short>{}|{})".format(*map(_curly, "\"'")),
            "(?P<stray>\uff03[^\\n]*|\u2026+|[^\\x00-\\x7f])",
        )
    ),
    re.DOTALL,
)


class Slip(NamedTuple):
    #: Counted from 0. The column counts back from the line's end, which prompts do not move.
    line: int
    from_end: int
    found: str
    plain: str

    def explained(self) -> str:
        character = self.found[0]
        name = f"{unicodedata.name(character).lower()}, U+{ord(character):04X}"
        shown = f"{character} ({name})" if character.isprintable() else f"an invisible {name}"
        advice = {"": "delete it", " ": "use a plain space"}.get(self.plain, f"use {self.plain}")
        return f"Python cannot read {shown}: {advice}"


def _replacements(code: str) -> Iterator[tuple[int, str, str]]:
    for piece in _PIECE.finditer(code):
        start, end = piece.span()
        if piece.lastgroup in ("long", "short"):
            width = 3 if piece.lastgroup == "long" else 1
            quotes = (*range(start, start + width), *range(end - width, end))
            yield from ((i, code[i], _PLAIN[code[i]]) for i in quotes if code[i] in _PLAIN)
        elif piece.lastgroup == "stray" and (character := code[start]) in _PLAIN:
            # A Chinese ellipsis is two characters long.
            yield start, piece[0] if character == "\u2026" else character, _PLAIN[character]


def slips_in(lines: list[str]) -> list[Slip]:
    code = "\n".join(lines) + "\n"
    slips, line, counted = [], 0, 0
    for at, found, plain in _replacements(code):
        line, counted = line + code.count("\n", counted, at), at
        slips.append(Slip(line, code.index("\n", at) - at, found, plain))
    return slips


def mended(lines: list[str], slips: list[Slip]) -> str:
    lines = list(lines)
    for slip in slips:
        text = lines[slip.line]
        at = len(text) - slip.from_end
        lines[slip.line] = text[:at] + slip.plain + text[at + len(slip.found) :]
    return "\n".join(lines)
