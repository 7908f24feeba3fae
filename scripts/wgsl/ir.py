"""Reads the text of LLVM's IR, as far as scalar functions need it."""

import re
from dataclasses import dataclass

#: Flags and attributes, which only promise something about a value.
_PROMISES = re.compile(
    r"\b(tail|noundef|noalias|nonnull|zeroext|signext|inbounds|nuw|nsw|nneg|exact|disjoint|samesign"
    r"|range\([^)]*\)) |, (align \d+|![\w.]+ !\d+)| #\d+| *;.*"
)


@dataclass
class Function:
    symbol: str
    result: str
    #: The type of each, by its name.
    parameters: dict[str, str]
    #: The instructions under each label. The first block is the entry.
    blocks: dict[str, list[str]]


def functions_in(module: str) -> list[Function]:
    pattern = r"^define [^@]* (\S+) @(\w+)\(([^\n]*)\)[^\n]*\n(.*?)^}"
    functions = []
    for result, symbol, listed, body in re.findall(pattern, _PROMISES.sub("", module), re.M | re.S):
        parameters = {words[-1]: words[0] for each in listed.split(", ") if (words := each.split())}
        # The entry has no label, and takes the next number. A switch has a line for each case.
        labelled = f"{len(parameters)}:\n" + re.sub(r"\n +(?=i\d+ \S+, label|])", " ", body)
        blocks = {
            label: [line.strip() for line in lines.splitlines()]
            for label, lines in re.findall(r"^(\d+):\n((?: .*\n)*)", labelled, re.M)
        }
        functions.append(Function(symbol, result, parameters, blocks))
    return functions
