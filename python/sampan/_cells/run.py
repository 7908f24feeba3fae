"""Runs notebook cells, one after another, in a shared namespace."""

import ast
import linecache
import re
import time
from typing import Any

# A cell with no such lines is plain Python, and spares the start the modules that tidy the others.
_PASTED = re.compile(
    r"\A(?:[ \t]*(?:#.*)?\r?\n)*[ \t]|^[^\S\n]*(?:>>>|In\s?\[|Out\s?\[|[`\u2014])", re.MULTILINE
)
_COMMAND = re.compile(r"= *[%!]|^[^\S\n]*(?:[%!$]|pip|python|conda|get_ipython)", re.MULTILINE)


def plain_cell(source: str) -> str:
    """What a cell of the page becomes as it runs."""
    if not _PASTED.search(source):
        return source
    from sampan._cells.transcripts import plain_code

    return plain_code(source, shows_last=True).source


def _tidied(source: str, filename: str) -> tuple[str, bool]:
    """The cell without IPython's commands, line for line, and whether to time it."""
    if not _COMMAND.search(source):
        return source, False
    from sampan._cells.magics import is_timed, without_magics
    from sampan._cells.prompts import lines_of

    lines = lines_of(source)
    return "\n".join(without_magics(lines, filename)), is_timed(lines)


def run_cell(source: str, filename: str, namespace: dict[str, Any]) -> object:
    """Returns the value of the cell's last statement, if that is an expression with no `;`."""
    code, is_timed = _tidied(source, filename)
    # With no modification time, the entry outlives linecache.checkcache(), so that tracebacks
    # can quote this cell for as long as its functions are called.
    linecache.cache[filename] = (len(code), None, [f"{x}\n" for x in code.split("\n")], filename)
    start = time.perf_counter()
    value = _evaluate(code, filename, namespace)
    if is_timed:
        seconds = time.perf_counter() - start
        print("Wall time:", f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms")
    return value


def _evaluate(code: str, filename: str, namespace: dict[str, Any]) -> object:
    # ast.parse would put a frame of its own into the traceback of a syntax error.
    tree = compile(code, filename, "exec", ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, filename, "exec"), namespace)
        return None
    tree.body.pop()
    statements = compile(tree, filename, "exec")
    expression = compile(ast.Expression(last.value), filename, "eval")
    exec(statements, namespace)
    value = eval(expression, namespace)
    rest = code.encode().splitlines()[(last.end_lineno or 0) - 1][last.end_col_offset :]
    return None if rest.lstrip().startswith(b";") else value
