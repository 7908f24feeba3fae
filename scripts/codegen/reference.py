"""The reference page: every public op, by family."""

from itertools import groupby

from codegen.declarations import Library, Op
from codegen.python import default_of

INTRODUCTION = """# Reference

Generated from the ops in `core/src`. Names are Python's; JavaScript spells them in camelCase, and
takes what has a default in an object of options.
"""


def row(op: Op) -> str:
    listed = [p.name + (f"={default_of(p.default)}" if p.default else "") for p in op.parameters]
    homes = [*op.modules, *(["Tensor"] if op.flags & {"method", "property"} else [])]
    others = op.aliases + ([f"{op.name}_"] if op.flags & {"inplace", "rebinds"} else [])
    also = ", ".join(f"`{name}`" for name in others)
    call = op.name if "property" in op.flags else f"{op.name}({', '.join(listed)})"
    doc = op.doc.replace("|", "\\|")
    return f"| `{call}` | {', '.join(homes)} | {also} | {doc} |"


def files(library: Library) -> dict[str, str]:
    public = [op for op in library.ops if op.modules or op.flags & {"method", "property"}]
    plain = sorted((op for op in public if not op.in_place_of), key=lambda op: op.family)
    lines = [INTRODUCTION]
    for family, ops in groupby(plain, key=lambda op: op.family):
        lines += [f"## {family.replace('_', ' ')}\n", "| op | in | also | |\n|---|---|---|---|"]
        lines += [*map(row, ops), ""]
    return {"reference.md": "\n".join(lines)}
