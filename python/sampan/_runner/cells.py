"""Runs notebook cells, one after another, in a shared namespace."""

import ast
import linecache
from traceback import walk_tb
from typing import Any


def run_cell(source: str, filename: str, namespace: dict[str, Any]) -> object:
    """Returns the value of the cell's last statement, if that is an expression."""
    # With no modification time, the entry outlives linecache.checkcache(), so that tracebacks
    # can quote this cell for as long as its functions are called.
    linecache.cache[filename] = (
        len(source),
        None,
        [f"{x}\n" for x in source.split("\n")],
        filename,
    )
    # ast.parse would put a frame of its own into the traceback of a syntax error.
    tree = compile(source, filename, "exec", ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, filename, "exec"), namespace)
        return None
    tree.body.pop()
    statements = compile(tree, filename, "exec")
    expression = compile(ast.Expression(last.value), filename, "eval")
    exec(statements, namespace)
    return eval(expression, namespace)


def failing_line(error: BaseException, filename: str) -> int | None:
    """The innermost line of the cell that led to `error`."""
    if isinstance(error, SyntaxError) and error.filename == filename:
        return error.lineno
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None
