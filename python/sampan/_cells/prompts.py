"""Takes the prompts, the output and the margin off code that was copied from a page.

Every line keeps its number, and loses only its start.
"""

import ast
import re
from typing import NamedTuple

from sampan._cells.nesting import Nesting

_PROMPT = re.compile(r"\s*(?:>>>|(?P<jupyter>In\s?\[[\d\s*]*\]:))\s?")
#: Blogs turn three dots into one character.
_CONTINUATION = re.compile(r"\s*(?:\.\.\.|…):?(?:\s|$)")
_OUTPUT = re.compile(r"\s*Out\s?\[\d*\]:")
_HEADER = re.compile(r".*:\s*(#.*)?")
_CLAUSE = re.compile(r"(elif|else|except|finally)\b")
_FENCE = re.compile(r"\s*```\w*\s*$")
#: CSDN adds a rule and a copyright notice to whatever is copied from its blogs.
_NOTICE = re.compile(r"^\u2014{8,}\s*版权声明[^\n]*\s*原文链接.*\s*\Z", re.MULTILINE)
#: Output may parse too, as `Tensor(shape=[1], …)` and `loss: 0.5` do.
_PRINTED = re.compile(r"(\w+ = )?(Tensor|tensor|array|[\w.]*Size|Place)\(|\w+: *[^=]*$")
#: What starts like this is code, even where output could stand.
_STATEMENT = re.compile(
    r"(import|from|def|class|for|while|with|if|try)\b|(print|display)\(|[^=]+= .*\w[(\[]"
    r"|[^=]+= .*(\b[A-Za-z_]\w* ?[-+*/@]|\w ?[-+*@] ?[A-Za-z_])|[\w.]+ [-+*/@]= |[\w.]+\.\w+\(\)"
)


class Transcript(NamedTuple):
    #: Without prompts and margin, and with a blank line for each line of output.
    code: list[str]
    #: The lines that were typed at a prompt, counted from 0.
    prompted: set[int]
    #: The text of each line of output.
    output: dict[int, str]


def lines_of(source: str) -> list[str]:
    return re.split(r"\r\n?|\n", source)


def read_transcript(source: str) -> Transcript:
    lines = _without_wrapping(source)
    kept: list[str] = []
    prompted: set[int] = set()
    nesting = Nesting()
    #: Where the output of the latest prompt starts, or would.
    output: int | None = None
    #: What stands before that prompt, and before the lines that go on from it without dots.
    margin = alignment = ""
    #: The indentation of a block whose lines have no dots.
    body = ""
    is_in_jupyter = False
    for number, line in enumerate(lines):
        is_prompted = True
        if not nesting.in_string and (prompt := _PROMPT.match(line)):
            if output is not None:
                kept[output:] = _code_in_output(lines[output:number], is_last=False)
            margin, body = _indentation(line), ""
            nesting, line = Nesting(), line[prompt.end() :]
            is_in_jupyter = bool(prompt["jupyter"])
            # Jupyter's printed pages line up the rest of a cell under its first line.
            alignment = " " * prompt.end() if is_in_jupyter else ""
            # Its web pages have the prompt on a line of its own, above the code.
            output = None if is_in_jupyter and not line.strip() else number + 1
        elif output == number and (prompt := _CONTINUATION.match(line)):
            line, output = line[prompt.end() :], number + 1
        elif output == number and (alignment or body) and _goes_on(line, alignment, body):
            line, output = line[len(alignment) :], number + 1
        elif nesting.continues:
            output, is_prompted = None if output is None else number + 1, number - 1 in prompted
        elif output == number and not body and _opens_body(kept[-1], line, margin):
            body = _indentation(line)
            # The body is lined up either under the code or under the prompt.
            alignment = f"{margin}    " if body.startswith(f"{margin}     ") else margin
            line, output = line[len(alignment) :], number + 1
        elif output is not None or _OUTPUT.match(line):
            line, output, is_prompted = "", number if output is None else output, False
        else:
            is_prompted = is_in_jupyter
        nesting.feed(line)
        kept.append(line)
        if is_prompted:
            prompted.add(number)
    if output is not None:
        kept[output:] = _code_in_output(lines[output:], is_last=True)
    dropped = (n for n, line in enumerate(lines) if line.strip() and not kept[n].strip())
    printed = {n: lines[n].removeprefix(margin).rstrip() for n in dropped if n not in prompted}
    return Transcript(_dedented(kept), prompted, printed)


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _opens_body(header: str, line: str, margin: str) -> bool:
    is_indented = bool(line.strip()) and len(_indentation(line)) > len(margin)
    return is_indented and _HEADER.fullmatch(header) is not None


def _goes_on(line: str, alignment: str, body: str) -> bool:
    if not line.strip() or line.startswith(body or alignment):
        return True
    return bool(body) and _CLAUSE.match(line.removeprefix(alignment)) is not None


def _without_wrapping(source: str) -> list[str]:
    """Blanks what a page puts around code: Markdown's fences, and a blog's notice."""
    lines = lines_of(source)
    if notice := _NOTICE.search(text := "\n".join(lines)):
        lines = lines_of(text[: notice.start()] + "\n" * notice[0].count("\n"))
    nesting = Nesting()
    for number, line in enumerate(lines):
        if not nesting.in_string and _FENCE.match(line):
            lines[number] = ""
        nesting.feed(line)
    return lines


def _code_in_output(lines: list[str], is_last: bool) -> list[str]:
    """What a learner types below a pasted example is not its output.

    It is told by how it starts or, at the end of the cell, by a blank line above it.
    """
    depth = 0
    for number, line in enumerate(lines):
        may_start = _STATEMENT.match(line.lstrip()) or (is_last and not line.strip())
        if depth <= 0 and may_start and _is_code(rest := _dedented(lines[number:])):
            return [""] * number + rest
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    return [""] * len(lines)


def _is_code(lines: list[str]) -> bool:
    try:
        body = ast.parse("\n".join(lines)).body
    except (SyntaxError, ValueError):
        return False
    return not any(_PRINTED.match(ast.unparse(statement)) for statement in body)


def _dedented(lines: list[str]) -> list[str]:
    code = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    first = next(code, "")
    margin = first[: len(first) - len(first.lstrip(" \t"))]
    kept: list[str] = []
    nesting = Nesting()
    for line in lines:
        is_statement = not nesting.continues and line.strip()[:1] not in ("", "#")
        if is_statement and not line.startswith(margin):
            return lines
        kept.append(line if nesting.in_string else line.removeprefix(margin))
        nesting.feed(line)
    return kept
