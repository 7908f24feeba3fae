"""Finds what an expression stands for, without running any of the learner's code.

A call stands for a blank value of the type that its function is annotated to return.
"""

import ast
import builtins
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from sampan._generated import ops
from sampan._notebook.lookup import ABSENT, attribute, has_type, imported, library, stored
from sampan._notebook.variables import is_layer
from sampan._tensor import Tensor

ROUTINES = (FunctionType, MethodType, BuiltinFunctionType, type(list.append))
_PLAIN = {kind.__name__: kind for kind in (bool, dict, float, int, list, set, str, tuple)}
_MAX_LENGTH = 200


def callee_of(value: Any) -> Any:
    """The class or the function that a call of `value` reaches."""
    if has_type(value, type, *ROUTINES):
        return value
    return attribute(value, "forward" if is_layer(value) else "__call__")


def _returned(routine: Any) -> Any:
    if has_type(routine, type):
        # The class has its instances' members, and making one would run its code.
        return routine() if any(routine is kind for kind in _PLAIN.values()) else routine
    if not has_type(routine, FunctionType, MethodType):
        return ABSENT
    # A function with several forms returns what the op of its name does.
    is_ours = str(routine.__module__).startswith("sampan.")
    op = getattr(ops, routine.__name__, None) if is_ours else None
    for function in (routine, op):
        annotation: Any = getattr(function, "__annotations__", {}).get("return")
        name = annotation.__name__ if has_type(annotation, type) else str(annotation)
        if (name := name.partition("[")[0].rpartition(".")[2]) == "Tensor":
            return object.__new__(Tensor)
        if name in _PLAIN:
            return _PLAIN[name]()
    return ABSENT


def _value(node: ast.expr, named: Callable[[str], Any]) -> Any:
    match node:
        case ast.Name(name):
            return named(name)
        case ast.Attribute(owner, name) if (value := _value(owner, named)) is not ABSENT:
            if (found := attribute(value, name)) is not ABSENT:
                return found
            member = stored(value, name)
            return _returned(member.fget) if has_type(member, property) else ABSENT
        case ast.Call(function) if (value := _value(function, named)) is not ABSENT:
            return _returned(callee_of(value))
        case ast.Subscript(owner, index):
            if has_type(value := _value(owner, named), Tensor):
                return value
            if type(value) in (list, tuple, dict):
                with suppress(Exception):
                    return value[ast.literal_eval(index)]
        case ast.BinOp(left, _, right):
            sides = (_value(side, named) for side in (left, right))
            return next((side for side in sides if has_type(side, Tensor)), ABSENT)
    return ABSENT


def _last_operand(line: str) -> ast.expr | None:
    """The name or bracket in which a line ends, with the attributes, calls and indices after it."""
    line, depth = line[-_MAX_LENGTH:], 0
    start = len(line)
    while start and (depth or re.match(r"[\w.)\]]", line[start - 1])):
        start -= 1
        depth += (line[start] in ")]") - (line[start] in "([")
    try:
        return ast.parse(line[start:], mode="eval").body
    except (SyntaxError, ValueError):
        return None


def value_at_end(line: str, text: str, variables: Mapping[str, object]) -> Any:
    """`text` is the cell so far, whose imports may not have run yet."""

    def named(name: str) -> Any:
        found = variables.get(name, vars(builtins).get(name, ABSENT))
        return library(imported(text).get(name, "")) if found is ABSENT else found

    node = _last_operand(line)
    return ABSENT if node is None else _value(node, named)
