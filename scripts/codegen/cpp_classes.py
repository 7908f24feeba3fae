"""The C++ layers and schedules."""

from dataclasses import replace

from codegen.classes import Class, Weight, read_classes
from codegen.cpp import NOTICE, declare, in_namespace
from codegen.declarations import Library, Op, Parameter


def as_setting(p: Parameter) -> Parameter:
    """`Axes` also takes a bare number."""
    return replace(p, type="Axes", declared="const Axes&") if p.type in ("Ints", "Shape") else p


def member(source: Parameter | Weight) -> str:
    return source.name.removeprefix("_")


def call(op: Op, arguments: list[str | None]) -> str:
    while arguments[-1] is None:
        arguments = arguments[:-1]
    listed = [given or str(p.default) for given, p in zip(arguments, op.parameters, strict=False)]
    return f"sampan::{op.symbol}({', '.join(listed)})"


def forward(layer: Class, settings: list[Parameter]) -> list[str]:
    sources = [layer.source_of(p, settings) for p in layer.op.parameters]
    arguments = [
        "training()" if p.name == "training" else member(source) if source else None
        for p, source in zip(layer.op.parameters, sources, strict=True)
    ]
    result = call(layer.op, arguments) + (".tensor()" if layer.op.result == "OneOrMore" else "")
    inputs = declare(layer.inputs)
    if len(layer.inputs) == 1:
        return [f"Tensor forward({inputs}) override {{ return {result}; }}"]
    return [f"Tensor operator()({inputs}) const {{ return {result}; }}"]


def layer_class(layer: Class) -> str:
    settings = list(map(as_setting, layer.portable_settings))
    sources = [layer.source_of(p, settings) for p in layer.op.parameters]
    held = [p for p in settings if p in sources]
    options = [p for p in settings if p.default and "options" in layer.flags]
    given = {p.name: f"options.{p.name}" if p in options else p.name for p in settings}
    parameters = declare([p for p in settings if p not in options])
    before = ""
    if options:
        fields = "".join(f"  {p.type} {p.name} = {p.default};\n" for p in options)
        before = f"struct {layer.name}Options {{\n{fields}}};\n\n"
        parameters += f", const {layer.name}Options& options = {{}}"

    body = []
    if layer.start:
        arguments = [(given | layer.fixed).get(p.name) for p in layer.start.parameters]
        body.append(f"const Tensors start = {call(layer.start, arguments)};")
    for i, weight in enumerate(layer.weights):
        add = "add_parameter" if weight.is_trained else "add_buffer"
        body.append(f'this->{member(weight)} = {add}("{weight.name}", start[{i}]);')
    stored = ", ".join(f"{p.name}({given[p.name]})" for p in held)
    head = f"explicit {layer.name}({parameters})" + (f" : {stored}" if stored else "")
    lines = [
        *([f"{head} {{ {' '.join(body)} }}"] if settings else []),
        *forward(layer, settings),
        *(f"{p.type} {p.name};" for p in held),
        *(f"Tensor {member(weight)};" for weight in layer.weights),
    ]
    members = "".join(f"  {line}\n" for line in lines)
    aliases = "".join(f"using {alias} = {layer.name};\n" for alias in layer.aliases)
    return f"{before}/// {layer.op.doc}\nstruct {layer.name} : Layer {{\n{members}}};\n{aliases}"


def schedule_function(schedule: Class) -> str:
    rate = call(schedule.op, [p.name for p in schedule.op.parameters])
    return (
        f"/// {schedule.op.doc}\ninline Schedule {schedule.name}({declare(schedule.settings)}) {{\n"
        f"  return Schedule([=](double epoch) {{ return {rate}; }});\n}}\n"
    )


def files(library: Library) -> dict[str, str]:
    def header(base: str, body: list[str], name: str) -> str:
        return f"{NOTICE}#pragma once\n\n" + in_namespace([base, "sampan/ops.h"], body, name)

    layers = list(map(layer_class, read_classes(library, "layer")))
    schedules = list(map(schedule_function, read_classes(library, "schedule")))
    return {
        "include/sampan/op_layers.h": header("sampan/layer.h", layers, "sampan::nn"),
        "include/sampan/schedules.h": header("sampan/schedule.h", schedules, "sampan::lr"),
    }
