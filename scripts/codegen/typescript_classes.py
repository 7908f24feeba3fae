"""The TypeScript layers and schedules."""

import json

from codegen.classes import Class, Weight, read_classes
from codegen.declarations import Library, Op, Parameter
from codegen.typescript import NOTICE, camel, declare

IMPORTS = """import { checkArguments, checkCount, checkType } from "../arguments.js";
import type { Tensor } from "../tensor.js";
import type { Ints, Value } from "../types.js";
import { call } from "../wire.js";
"""
LAYER_IMPORTS = 'import { buffer, keepTensors, Layer, parameter } from "../nn/layer.js";\n'
SCHEDULE_IMPORTS = 'import { LRScheduler } from "../optimizer/scheduler.js";\n'
#: What the constructor checks at once. The core checks every setting at the first call.
CHECKED = {"bool": "boolean", "double": "number", "int64_t": "number"}
CHECKED |= dict.fromkeys(("Ints", "Shape", "Value"), "size")


class Writer:
    """Required settings go by position, and the rest in an object of options."""

    def __init__(self, each: Class, library: Library) -> None:
        self.each, self.library = each, library
        self.settings = each.portable_settings
        self.options = [p for p in self.settings if p.default and p.name not in each.positional]
        self.leading = [p for p in self.settings if p not in self.options]

    def read(self, p: Parameter, op: Op) -> str:
        """A setting as an argument of `op`, which has its own default for one that is left out."""
        if p not in self.options:
            return f"this.{camel(p.name)}"
        is_ops = any(p.default == q.default for q in op.parameters if q.name == p.name)
        has_own = p.name in self.each.renamed and not is_ops
        return f"this.options.{camel(p.name)}" + (f" ?? {p.default}" if has_own else "")

    def call(self, op: Op, arguments: list[str]) -> str:
        while arguments[-1] == "undefined":
            arguments = arguments[:-1]
        number = self.library.ops.index(op)
        return f'call({number}, "{self.each.name}", [{", ".join(arguments)}])'

    def result(self) -> str:
        def argument(p: Parameter) -> str:
            source = self.each.source_of(p, self.settings)
            if source is None:
                return "this.training" if p.name == "training" else "undefined"
            if isinstance(source, Weight):
                return f"this.{source.name}"
            return camel(p.name) if source in self.each.inputs else self.read(source, self.each.op)

        return self.call(self.each.op, list(map(argument, self.each.op.parameters)))

    def weights(self) -> tuple[list[str], list[str]]:
        """Their fields, and the statements that fill those."""
        if not (start := self.each.start):
            return [], []
        given = {p.name: self.read(p, start) for p in self.settings} | self.each.fixed
        made = self.call(start, [given.get(p.name, "undefined") for p in start.parameters])
        fields, statements = [], [f"const start = {made} as Tensor[];"]
        for i, weight in enumerate(self.each.weights):
            is_optional = any(p.name == weight.name for p in self.options)
            held = f"{'parameter' if weight.is_trained else 'buffer'}(start[{i}])"
            fields.append(f"readonly {weight.name}: Tensor{' | null' if is_optional else ''};")
            statements.append(f"this.{weight.name} = {f'start[{i}] && ' * is_optional}{held};")
        return fields, statements

    def checks(self) -> list[str]:
        name, count = self.each.name, len(self.leading)
        known = json.dumps([camel(p.name) for p in self.options])
        lines = [
            f'checkArguments("{name}", arguments, {count}, {known});'
            if self.options
            else f'checkCount("{name}", arguments, {count});'
        ]
        for p in self.settings:
            if p in self.leading and p.type in CHECKED:
                lines.append(f'checkType("{name}", "{CHECKED[p.type]}", {{ {camel(p.name)} }});')
            elif p.type == "bool":
                value = f"{camel(p.name)}: options.{camel(p.name)} ?? false"
                lines.append(f'checkType("{name}", "boolean", {{ {value} }});')
        if any(p.type == "Tensor" for p in self.options):
            lines.append("keepTensors(options);")
        return lines

    def definition(self, base: str, last: list[str], method: str) -> str:
        name, (fields, made) = self.each.name, self.weights()
        parameters = [
            f"readonly {declare(p, False)}".removesuffix(" | bigint")
            + (f" = {p.default}" if p.default else "")
            for p in self.leading
        ]
        before = ""
        if self.options:
            listed = "; ".join(declare(p, optional=True) for p in self.options)
            before = f"export interface {name}Options {{ {listed} }}\n"
            parameters.append(f"private readonly options: {name}Options = {{}}")
        body = " ".join(["super();", *self.checks(), *made, *last])
        members = [*fields, f"constructor({', '.join(parameters)}) {{ {body} }}", method]
        aliases = "".join(f"export {{ {name} as {alias} }};\n" for alias in self.each.aliases)
        doc, lines = self.each.op.doc.replace("*/", "* /"), "".join(f"  {m}\n" for m in members)
        return f"{before}/** {doc} */\nexport class {name} extends {base} {{\n{lines}}}\n{aliases}"

    def layer(self) -> str:
        inputs = ", ".join(declare(p, False) for p in self.each.inputs)
        check = f'checkCount("{self.each.name}", arguments, {len(self.each.inputs)});'
        method = f"forward({inputs}): Tensor {{ {check} return {self.result()} as Tensor; }}"
        return self.definition("Layer", [], method)

    def schedule(self) -> str:
        check = 'checkCount("rateAt", arguments, 1);'
        method = f"rateAt(epoch: number): number {{ {check} return {self.result()} as number; }}"
        return self.definition("LRScheduler", ["this.rateAt(0);"], method)


def files(library: Library) -> dict[str, str]:
    layers = [Writer(each, library).layer() for each in read_classes(library, "layer")]
    schedules = [Writer(each, library).schedule() for each in read_classes(library, "schedule")]
    return {
        "layers.ts": NOTICE + "\n".join([IMPORTS + LAYER_IMPORTS, *layers]),
        "schedules.ts": NOTICE + "\n".join([IMPORTS + SCHEDULE_IMPORTS, *schedules]),
    }
