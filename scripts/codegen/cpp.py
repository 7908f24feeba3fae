"""The C++ declarations, the methods of Tensor, the in-place forms and the registry."""

from codegen.declarations import Library, Op, Parameter

NOTICE = "// Generated from the ops in core/src. Do not edit.\n"


def declare(parameters: list[Parameter], defaults: bool = True) -> str:
    return ", ".join(
        f"{p.declared} {p.name}" + (f" = {p.default}" if defaults and p.default else "")
        for p in parameters
    )


def in_namespace(includes: list[str], body: list[str]) -> str:
    lines = [f'#include "{header}"' for header in includes]
    return "\n".join([*lines, "", "namespace sampan {", "", *body, "}  // namespace sampan", ""])


def ops_header(library: Library) -> str:
    body = [
        f"/// {op.doc}\n{op.result} {op.symbol}({declare(op.parameters)});\n" for op in library.ops
    ]
    return f"{NOTICE}#pragma once\n\n" + in_namespace(["sampan/tensor.h", "sampan/value.h"], body)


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


def in_place_definition(op: Op, plain: Op) -> str:
    target = op.parameters[0].name
    arguments = ", ".join(p.name for p in op.parameters)
    if "rebinds" in op.flags:
        body = [f'rebind("{op.name}", {target}, sampan::{plain.symbol}({arguments}));']
    else:
        preserved = ", ".join(f"preserved({p.name})" for p in op.parameters)
        body = [
            f"Preserved preserved({arguments});",
            f'store("{op.name}", {target}, sampan::{plain.symbol}({preserved}));',
        ]
    lines = "".join(f"  {line}\n" for line in [*body, f"return {target};"])
    return f"Tensor {op.symbol}({declare(op.parameters, False)}) {{\n{lines}}}\n"


def definitions(library: Library) -> str:
    body = [in_place_definition(op, op.in_place_of) for op in library.ops if op.in_place_of]
    body += [method_definition(op) for op in methods(library)]
    return NOTICE + in_namespace(["ops/op.h"], body)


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


def entry(op: Op) -> str:
    # Named one by one, so that the first bad argument is the one reported, with any compiler.
    reads = "".join(f"const auto& _{i} = {argument(i, p)}; " for i, p in enumerate(op.parameters))
    call = f"{op.symbol}({', '.join(f'_{i}' for i in range(len(op.parameters)))})"
    silent = op.result == "void" or op.returns_itself
    body = f"{call}; return Value();" if silent else f"return result({call});"
    signature = " ".join(p.name for p in op.parameters)
    stateful = str("state" in op.flags).lower()
    run = f"[]([[maybe_unused]] const Arguments& a) {{ {reads}{body} }}"
    return f'    {{"{op.name}", "{signature}", {stateful}, {run}}},'


def registry(library: Library) -> str:
    body = ["constexpr Op kOps[] = {", *map(entry, library.ops), "};", ""]
    body.append("std::span<const Op> registry() { return kOps; }\n")
    return NOTICE + in_namespace(["bridge/arguments.h", "sampan/ops.h"], body)


def files(library: Library) -> dict[str, str]:
    return {
        "include/sampan/ops.h": ops_header(library),
        "include/sampan/tensor_methods.inc": method_declarations(library),
        "op_forms.cpp": definitions(library),
        "op_table.cpp": registry(library),
    }
