"""The reference page: every public op, by family."""

from itertools import groupby

from codegen.classes import Class, read_classes
from codegen.declarations import Library, Op, Parameter
from codegen.python import default_of

INTRODUCTION = """# Reference

Generated from the ops in `core/src`. Names are Python's; JavaScript spells them in camelCase, and
takes what has a default in an object of options.
"""


def signature(name: str, parameters: list[Parameter]) -> str:
    listed = [p.name + (f"={default_of(p.default)}" if p.default else "") for p in parameters]
    return f"{name}({', '.join(listed)})"


def class_row(each: Class) -> str:
    also = ", ".join(f"`{name}`" for name in each.aliases)
    doc = each.op.doc.replace("|", "\\|")
    return f"| `{signature(each.name, each.portable_settings)}` | {also} | {doc} |"


def row(op: Op) -> str:
    homes = [*op.modules, *(["Tensor"] if op.flags & {"method", "property"} else [])]
    others = op.aliases + ([f"{op.name}_"] if op.flags & {"inplace", "rebinds"} else [])
    also = ", ".join(f"`{name}`" for name in others)
    call = op.name if "property" in op.flags else signature(op.name, op.parameters)
    doc = op.doc.replace("|", "\\|")
    return f"| `{call}` | {', '.join(homes)} | {also} | {doc} |"


def files(library: Library) -> dict[str, str]:
    public = [op for op in library.ops if op.modules or op.flags & {"method", "property"}]
    plain = sorted((op for op in public if not op.in_place_of), key=lambda op: op.family)
    lines = [INTRODUCTION]
    for family, ops in groupby(plain, key=lambda op: op.family):
        lines += [f"## {family.replace('_', ' ')}\n", "| op | in | also | |\n|---|---|---|---|"]
        lines += [*map(row, ops), ""]
    for kind in ("layer", "schedule"):
        lines += [f"## {kind}s\n", "As JavaScript and C++ take them. Python's are Paddle's.\n"]
        rows = sorted(map(class_row, read_classes(library, kind)))
        lines += ["| class | also | |\n|---|---|---|", *rows, ""]
    return {"reference.md": "\n".join(lines)}
