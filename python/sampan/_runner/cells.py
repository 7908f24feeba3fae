"""Runs notebook cells, one after another, in a shared namespace."""

import ast
import linecache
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
    value = eval(expression, namespace)
    return None if source.rstrip().endswith(";") else value
