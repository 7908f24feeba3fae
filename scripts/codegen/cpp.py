"""The C++ declarations, the methods of Tensor, the in-place forms, the entries and the registry."""

import re

from codegen.declarations import Library, Op, Parameter
from codegen.spellings import parameter_type, result_type

NOTICE = "// Generated from the ops in core/src. Do not edit.\n"


def declare(parameters: list[Parameter], defaults: bool = True) -> str:
    return ", ".join(
        f"{p.declared} {p.name}" + (f" = {p.default}" if defaults and p.default else "")
        for p in parameters
    )


def in_namespace(includes: list[str], body: list[str], name: str = "sampan") -> str:
    lines = [f'#include "{header}"' for header in includes]
    return "\n".join(
        [*lines, "", f"namespace {name} {{", "", *body, f"}}  // namespace {name}", ""]
    )


def ops_header(library: Library) -> str:
    body = [
        f"/// {op.doc}\n{op.result} {op.symbol}({declare(op.parameters)});\n" for op in library.ops
    ]
    includes = ["sampan/tensor.h", "sampan/value.h"]
    return f"{NOTICE}#pragma once\n\n" + in_namespace(includes, body, "SAMPAN_OPS")


def methods(library: Library) -> list[Op]:
    return [op for op in library.ops if op.flags & {"method", "property", "setter"}]


def method_declarations(library: Library) -> str:
    lines = [NOTICE]
    for op in methods(library):
        # A Value holds a Tensor, so it is incomplete inside that class and can have no default.
        rest = op.parameters[1:]
        cut = max((i + 1 for i, p in enumerate(rest) if p.type.startswith("Value")), default=0)
        parameters = ", ".join(filter(None, [declare(rest[:cut], False), declare(rest[cut:])]))
        lines.append(f"/// {op.doc}\n{op.result} {op.name}({parameters}) const;")
    return "\n".join(lines) + "\n"


def method_definition(op: Op) -> str:
    rest = op.parameters[1:]
    arguments = ", ".join(["*this", *(p.name for p in rest)])
    return (
        f"{op.result} Tensor::{op.name}({declare(rest, False)}) const "
        f"{{ return sampan::{op.symbol}({arguments}); }}\n"
    )


def method_definitions(library: Library) -> str:
    return NOTICE + in_namespace(["sampan/ops.h"], list(map(method_definition, methods(library))))


def call(op: Op, arguments: list[str]) -> str:
    for flag, wrapper in (("widens", "call_widened"), ("multiplies", "call_product")):
        if flag in op.flags:
            return f"{wrapper}(sampan::{op.symbol}, {', '.join(arguments)})"
    return f"sampan::{op.symbol}({', '.join(arguments)})"


def in_place_definition(op: Op, plain: Op) -> str:
    target = op.parameters[0].name
    names = [p.name for p in op.parameters]
    if "rebinds" in op.flags:
        body = [f'rebind("{op.name}", {target}, {call(plain, names)});']
    else:
        preserved = [f"preserved({name})" for name in names]
        body = [
            f"Preserved preserved({', '.join(names)});",
            f'store("{op.name}", {target}, {call(plain, preserved)});',
        ]
    lines = "".join(f"  {line}\n" for line in [*body, f"return {target};"])
    return f"Tensor {op.symbol}({declare(op.parameters, False)}) {{\n{lines}}}\n"


def in_place_forms(library: Library) -> str:
    body = [in_place_definition(op, op.in_place_of) for op in library.ops if op.in_place_of]
    return NOTICE + in_namespace(["ops/precision.h"], body)


def entry(number: int, op: Op) -> str:
    """What a C++ program calls."""
    names = [p.name for p in op.parameters]
    boxed = f"call_boxed({', '.join([str(number), *names])})"
    if op.result == "void" or op.returns_itself:
        slow = f"{boxed};" + (f" return {names[0]};" if op.returns_itself else "")
    else:
        slow = f"return unbox<{op.result}>({boxed});"
    body = f"if (!is_intercepted()) return {call(op, names)}; {slow}"
    return f"{op.result} {op.symbol}({declare(op.parameters, False)}) {{ {body} }}\n"


def entries(library: Library) -> str:
    body = [entry(number, op) for number, op in enumerate(library.ops)]
    return NOTICE + in_namespace(["calls/boxing.h", "ops/precision.h"], body, "sampan::entries")


def argument(position: int, p: Parameter) -> str:
    if p.type == "OptionalTensors":
        return f"a.get_optional_tensors({position})"
    if p.type == "Tensor":
        return f"a.{'tensor' if p.default is None else 'tensor_or_empty'}({position})"
    if p.default is None:
        return f"a.at({position})" if p.type == "Value" else f"a.get<{p.type}>({position})"
    if p.default == "{}":
        return f"a.get_or_empty<{p.type}>({position})"
    return f"a.get<{p.type}>({position}, {p.default})"


def runner(op: Op) -> str:
    # Named one by one, so that the first bad argument is the one reported, with any compiler.
    reads = "".join(f"const auto& _{i} = {argument(i, p)}; " for i, p in enumerate(op.parameters))
    result = call(op, [f"_{i}" for i in range(len(op.parameters))])
    silent = op.result == "void" or op.returns_itself
    body = f"{result}; return Value();" if silent else f"return result({result});"
    return f"[]([[maybe_unused]] const Arguments& a) {{ {reads}{body} }}"


def parameter_schema(p: Parameter) -> str:
    fields = [f'"{p.name}"', f"Type::{parameter_type(p.type).schema}"]
    default = {"false": "0", "true": "1"}.get(p.default or "", p.default or "")
    if single := re.fullmatch(r'"(.+)"|\{?(-?\d[\d.e-]*)\}?', default):
        fields.append(f'"{single[1] or single[2]}"')
    return f"{{{', '.join(fields)}}}"


def registry(library: Library) -> str:
    arrays: dict[tuple[str, str], str] = {}

    def shared(item: str, items: list[str]) -> str:
        """Ops with equal parameters, or equal results, share one array of them."""
        return arrays.setdefault((item, ", ".join(items)), f"kList{len(arrays)}") if items else "{}"

    rows = []
    for op in library.ops:
        listed = list(map(parameter_schema, op.parameters))
        types = [] if op.returns_itself else result_type(op.result).schema.split()
        schema = shared("Parameter", listed), shared("Type", [f"Type::{each}" for each in types])
        stateful = str("state" in op.flags).lower()
        rows.append(f'    {{"{op.name}", {", ".join(schema)}, {stateful}, {runner(op)}}},')
    body = [f"constexpr {item} {name}[] = {{{items}}};" for (item, items), name in arrays.items()]
    body += ["", "constexpr Op kOps[] = {", *rows, "};", ""]
    body.append("std::span<const Op> registry() { return kOps; }\n")
    return NOTICE + in_namespace(["calls/arguments.h", "ops/precision.h"], body)


def files(library: Library) -> dict[str, str]:
    return {
        "include/sampan/ops.h": ops_header(library),
        "include/sampan/tensor_methods.inc": method_declarations(library),
        "op_forms.cpp": in_place_forms(library),
        "op_entries.cpp": entries(library),
        "op_methods.cpp": method_definitions(library),
        "op_table.cpp": registry(library),
    }
