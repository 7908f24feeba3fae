"""The Python functions, the methods of Tensor, and each module's share of them."""

import re

from codegen.declarations import Library, Op, Parameter
from codegen.spellings import parameter_type, result_type

NOTICE = '"""Generated from the ops in core/src. Do not edit."""\n\n'
# Ops take the names of builtins, so annotations reach those through their module.
OPS_PRELUDE = """from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from sampan._bridge.wire import call
from sampan._bridge.calling import named_tuple, paddle_style

if TYPE_CHECKING:
    from sampan._bridge.dtype import DType
    from sampan._tensor import Tensor
    from sampan._tensor.typing import DTypeLike, Ints, Operand, OptionalTensors, TensorLike, Tensors
"""
SCHEMAS_PRELUDE = """from collections.abc import Callable
from typing import Any, NamedTuple

from sampan._generated import ops


class Schema(NamedTuple):
    name: str
    function: Callable[..., Any]
    #: The type of each by its name, with "?" after it if it has a default.
    parameters: dict[str, str]
    flow: str
    #: The parameters whose elements flow, where that is not the first alone.
    flowing: list[str]
"""


def default_of(cpp: str) -> str:
    if cpp.startswith("DType::"):
        return f'"{cpp.removeprefix("DType::").lower()}"'
    if cpp.startswith("{") and cpp != "{}":
        return f"({cpp[1:-1]},)"
    return {"{}": "None", "true": "True", "false": "False"}.get(cpp, cpp)


def annotation(python: str) -> str:
    return re.sub(r"\b(bool|int|float|str|list|tuple|object)\b", r"builtins.\1", python)


def declare(p: Parameter) -> str:
    kind = annotation(parameter_type(p.type).python) + (" | None" if p.nullable else "")
    return f"{p.name}: {kind}" + (f" = {default_of(p.default)}" if p.default else "")


def body(number: int, op: Op) -> str:
    result = f"call({', '.join([str(number), *(p.name for p in op.parameters)])})"
    if op.result == "void":
        return result
    if op.returns_itself:
        return f"{result}\n    return {op.parameters[0].name}  # type: ignore[return-value]"
    if op.fields:
        result = f"named_tuple({tuple(op.fields)}, {result})"
    elif op.result.startswith("std::tuple"):
        result = f"builtins.tuple({result})"
    return f"result: {annotation(result_type(op.result).python)} = {result}\n    return result"


def function(number: int, op: Op) -> str:
    is_public = op.modules or "method" in op.flags
    lists = [i for i, p in enumerate(op.parameters) if p.type in ("Shape", "Ints", "Axes")]
    spread = f"spread={lists[0]}" if "varargs" in op.flags else ""
    decorator = f"@paddle_style({spread})\n" if is_public else ""
    return (
        f"{decorator}def {op.symbol}({', '.join(map(declare, op.parameters))})"
        f" -> {annotation(result_type(op.result).python)}:\n"
        f'    """{op.doc}"""\n    {body(number, op)}\n'
    )


def attribute(library: Library, op: Op) -> str:
    kind = annotation(result_type(op.result).python)
    text = (
        f"    @property\n    def {op.name}(self: Any) -> {kind}:\n"
        f'        """{op.doc}"""\n        return {op.symbol}(self)\n'
    )
    if setter := library.setter_of(op):
        text += (
            f"\n    @{op.name}.setter\n    def {op.name}(self: Any, value: {kind}) -> None:\n"
            f"        {setter.symbol}(self, value)\n"
        )
    return text


def ops_module(library: Library) -> str:
    methods = [f"    {name} = {op.symbol}" for op in library.flagged("method") for name in op.names]
    parts = [
        OPS_PRELUDE,
        *(function(number, op) for number, op in enumerate(library.ops)),
        "\n".join(["class TensorMethods:", *methods, ""]),
        *(attribute(library, op) for op in library.flagged("property")),
    ]
    return NOTICE + "\n\n".join(parts)


def exports(module: dict[str, Op]) -> str:
    functions = {name: op for name, op in module.items() if "wrapped" not in op.flags}
    lines = [f"{name} = _ops.{op.symbol}" for name, op in functions.items()]
    listed = f"__all__ = {list(functions)}"
    return NOTICE + "\n".join(["from sampan._generated import ops as _ops\n", *lines, listed, ""])


def enums(library: Library) -> str:
    text = f"{NOTICE}DTYPES = {tuple(library.dtypes)}\n"
    text += (
        '\n\nclass Op:\n    """The numbers of the ops on state, for the code below `ops`."""\n\n'
    )
    for number, op in enumerate(library.ops):
        text += f"    {op.symbol.upper()} = {number}\n" if "state" in op.flags else ""
    for name, members in library.enums.items():
        text += f"\n\nclass {name}:\n"
        text += "".join(f"    {member.upper()} = {i}\n" for i, member in enumerate(members))
    return text


def schema(op: Op) -> str:
    types = {p.name: parameter_type(p.type).schema + "?" * bool(p.default) for p in op.parameters}
    flow, *flowing = op.flow or [""]
    return f'    Schema("{op.name}", ops.{op.symbol}, {types}, "{flow}", {flowing}),\n'


def schemas(library: Library) -> str:
    return f"{NOTICE}{SCHEMAS_PRELUDE}\n\nSCHEMAS = (\n{''.join(map(schema, library.ops))})\n"


def files(library: Library) -> dict[str, str]:
    modules = {
        "__init__.py": NOTICE,
        "enums.py": enums(library),
        "ops.py": ops_module(library),
        "schemas.py": schemas(library),
        **{f"{m.replace('.', '_')}.py": exports(found) for m, found in library.modules().items()},
    }
    return {f"_generated/{name}": text for name, text in modules.items()}
