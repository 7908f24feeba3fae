"""The TypeScript functions, the methods of Tensor, and each module's share of them."""

import json
import re

from codegen.declarations import Library, Op, Parameter
from codegen.spellings import parameter_type, result_type

NOTICE = "// Generated from the ops in core/src. Do not edit.\n"
OPS_PRELUDE = """import { bind } from "../dispatch.js";
import type { Tensor } from "../tensor.js";
import type { Complex, Ints, Operand, Value } from "../types.js";
import type { DType } from "./enums.js";
"""


def camel(name: str) -> str:
    return re.sub(r"_([a-z0-9])", lambda found: found[1].upper(), name)


def local(op: Op) -> str:
    """A name that is free in JavaScript, which an op's own name, such as `var`, may not be."""
    return f"${camel(op.symbol)}"


def declare(p: Parameter, optional: bool) -> str:
    kind = parameter_type(p.type).typescript + (" | null" if p.nullable else "")
    return f"{camel(p.name)}{'?' if optional else ''}: {kind}"


def signatures(op: Op, parameters: list[Parameter]) -> list[str]:
    """Required parameters and tensors go by position, and the rest in an object of options."""
    required = sum(p.default is None for p in parameters)
    most = required
    while most < len(parameters) and parameters[most].type in ("Tensor", "Operand"):
        most += 1
    generic = "<Result extends Tensor | Tensor[] = Tensor>" if op.result == "OneOrMore" else ""
    forms = []
    for count in range(required, most + 1):
        listed = [declare(p, optional=False) for p in parameters[:count]]
        if options := [declare(p, optional=True) for p in parameters[count:]]:
            listed.append(f"options?: {{ {'; '.join(options)} }}")
        forms.append(f"{generic}({', '.join(listed)}): {result_type(op.result).typescript};")
    return forms


def documented(op: Op, name: str, parameters: list[Parameter]) -> str:
    doc = op.doc.replace("*/", "* /")
    return "".join(f"  /** {doc} */\n  {name}{form}\n" for form in signatures(op, parameters))


def function(number: int, op: Op) -> str:
    names = json.dumps([camel(p.name) for p in op.parameters])
    return (
        f'export const {local(op)} = bind({number}, "{camel(op.name)}", {names}) as {{\n'
        f"{documented(op, '', op.parameters)}}};\n"
    )


def members(library: Library) -> str:
    types, methods, properties = [], [], []
    for op in library.flagged("method"):
        types += [documented(op, camel(name), op.parameters[1:]) for name in op.names]
        methods += [f"{camel(name)}: {local(op)}" for name in op.names]
    for op in library.flagged("property"):
        setter = library.setter_of(op)
        member = f"{'' if setter else 'readonly '}{camel(op.name)}"
        types.append(f"  /** {op.doc} */\n  {member}: {result_type(op.result).typescript};\n")
        accessors = f"get: {local(op)}" + (f", set: {local(setter)}" if setter else "")
        properties.append(f"{camel(op.name)}: {{ {accessors} }}")
    return (
        f"export interface TensorMembers {{\n{''.join(types)}}}\n\n"
        f"export const methods: Record<string, unknown> = {{ {', '.join(methods)} }};\n\n"
        "export const properties: Record<string, { get: unknown; set?: unknown }> = "
        f"{{ {', '.join(properties)} }};\n"
    )


def exports(functions: dict[str, Op]) -> str:
    lines = "".join(f"  {local(op)} as {camel(name)},\n" for name, op in functions.items())
    return f'{NOTICE}export {{\n{lines}}} from "./ops.js";\n'


def enums(library: Library) -> str:
    text = f"{NOTICE}export const dtypes = {json.dumps(library.dtypes)} as const;\n"
    text += "export type DType = (typeof dtypes)[number];\n"
    for name, listed in library.enums.items():
        numbered = ", ".join(f"{member}: {i}" for i, member in enumerate(listed))
        text += f"export const {name} = {{ {numbered} }} as const;\n"
    return text


def files(library: Library) -> dict[str, str]:
    functions = [function(number, op) for number, op in enumerate(library.ops)]
    return {
        "enums.ts": enums(library),
        "ops.ts": NOTICE + "\n".join([OPS_PRELUDE, *functions, members(library)]),
        **{f"{m.replace('.', '-')}.ts": exports(found) for m, found in library.modules().items()},
    }
