"""The TypeScript functions, the methods of Tensor, and each module's share of them."""

import json
import re
from dataclasses import dataclass, field
from itertools import product

from codegen.declarations import Library, Op, Parameter
from codegen.spellings import parameter_type, result_type

NOTICE = "// Generated from the ops in core/src. Do not edit.\n"
OPS_PRELUDE = """import { bind } from "../dispatch.js";
import type { Tensor } from "../tensor.js";
import type { Complex, Int64Tensor, Ints, Operand, Value } from "../types.js";
import type { DType } from "./enums.js";
"""
#: The ops that give int64 whatever their input, unless an option says otherwise.
GIVE_INT64 = {
    "argmax",
    "argmin",
    "argsort",
    "bucketize",
    "count_nonzero",
    "multinomial",
    "nonzero",
    "numel",
    "randint",
    "randperm",
    "searchsorted",
    "tril_indices",
    "triu_indices",
}
#: The ops that give values, and then their int64 positions.
GIVE_POSITIONS = {"cummax", "cummin", "kthvalue", "mode", "topk"}


@dataclass(frozen=True)
class Overload:
    """The result's type, where the options in `narrowed` are declared as it says."""

    result: str
    narrowed: dict[str, str] = field(default_factory=dict)
    generic: str = ""


def camel(name: str) -> str:
    """`T_max` becomes `tMax`."""
    return re.sub(r"_([a-z0-9])", lambda found: found[1].upper(), name[0].lower() + name[1:])


def local(op: Op) -> str:
    """A name that is free in JavaScript, which an op's own name, such as `var`, may not be."""
    return f"${camel(op.symbol)}"


def declare(p: Parameter, optional: bool) -> str:
    kind = parameter_type(p.type).typescript + (" | null" if p.nullable else "")
    return f"{camel(p.name)}{'?' if optional else ''}: {kind}"


def overloads(op: Op) -> list[Overload]:
    """The narrowest come first, since TypeScript takes the first that fits."""
    names = [p.name for p in op.parameters]
    general = Overload(result_type(op.result).typescript)
    if op.result == "OneOrMore":
        flags = [name for name in names if name.startswith("return_")]
        one = dict.fromkeys(flags, "?: false") or {"mode": '?: "avg"'}
        either = "<Result extends Tensor | Tensor[] = Tensor | Tensor[]>"
        return [
            Overload("Tensor", one),
            *(Overload("Tensor[]", {flag: ": true"}) for flag in flags),
            Overload("NoInfer<Result>", generic=either),
        ]
    if op.name not in GIVE_INT64 | GIVE_POSITIONS:
        return [general]
    defaults = {"dtype": '?: "int64"', "out_int32": "?: false"}
    narrowed = {name: kind for name, kind in defaults.items() if name in names}
    exact = Overload("Int64Tensor" if op.name in GIVE_INT64 else "[Tensor, Int64Tensor]", narrowed)
    return [exact, general] if narrowed else [exact]


def signatures(op: Op, parameters: list[Parameter]) -> list[str]:
    """Required parameters and tensors go by position, and the rest in an object of options."""
    required = sum(p.default is None for p in parameters)
    most = required
    while most < len(parameters) and parameters[most].type in ("Tensor", "Operand"):
        most += 1
    forms = []
    for overload, count in product(overloads(op), range(required, most + 1)):
        narrowed = overload.narrowed
        listed = [declare(p, optional=False) for p in parameters[:count]]
        options = [
            camel(p.name) + narrowed[p.name] if p.name in narrowed else declare(p, optional=True)
            for p in parameters[count:]
        ]
        if options:
            is_optional = all(kind.startswith("?") for kind in narrowed.values())
            listed.append(f"options{'?' if is_optional else ''}: {{ {'; '.join(options)} }}")
        forms.append(f"{overload.generic}({', '.join(listed)}): {overload.result};")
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
    for name in ("Tag", "ErrorKind"):
        listed = library.enums[name]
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
