"""Reads the `@layer` and `@schedule` lines above an op. docs/architecture.md explains them."""

import re
from dataclasses import dataclass, replace

from codegen.declarations import Library, Op, Parameter, read_words

LINE = re.compile(
    r"@(?P<kind>\w+) (?P<name>\w+)(?:\((?P<settings>[^;)]*);?(?P<fixed>[^)]*)\))?(.*)"
)
FLAGS = {"options", "private", "wrapped"}
SETTINGS = {"alias", "buffers", "positional", "start", "weights"}
#: Paddle's module for the layers of each file. All others are `common`.
FAMILIES = {
    "activation": "activation rectifiers softmax unary",
    "distance": "distance",
    "dropout": "dropout",
    "loss": "alignment binary_loss cross_entropy loss margin_loss",
    "norm": "norm",
    "pooling": "fractional_pool pooling",
    "vision": "interpolate patches",
}


@dataclass(frozen=True)
class Weight:
    name: str
    #: The op's parameter that takes it.
    parameter: str
    is_trained: bool


@dataclass(frozen=True)
class Class:
    """A class that holds some arguments of an op, and takes the others in each call."""

    name: str
    op: Op
    inputs: list[Parameter]
    #: What the constructor takes. Only Python has those that end in `_attr`.
    settings: list[Parameter]
    #: The setting that each of the op's parameters gets, where the names differ.
    renamed: dict[str, str]
    #: The op that makes the weights, and the arguments of it that no user chooses.
    start: Op | None
    fixed: dict[str, str]
    weights: list[Weight]
    flags: set[str]
    aliases: list[str]
    positional: list[str]

    @property
    def family(self) -> str:
        return next((k for k, v in FAMILIES.items() if self.op.family in v.split()), "common")

    @property
    def portable_settings(self) -> list[Parameter]:
        """Outside Python a layer has one type of result, so the `return_` flags are left out."""
        return [p for p in self.settings if not re.fullmatch(r"\w+_attr|return_\w+", p.name)]

    def source_of(self, p: Parameter, settings: list[Parameter]) -> Parameter | Weight | None:
        """The input, weight or setting that one of the op's parameters gets."""
        held = [weight for weight in self.weights if weight.parameter == p.name]
        given = [s for s in (*self.inputs, *settings) if s.name == self.renamed.get(p.name, p.name)]
        return held[0] if held else given[0] if given else None


def pairs(items: list[str]) -> list[tuple[str, str]]:
    """`a:b` is the op's `b` under the name `a`, and `a` is short for `a:a`."""
    return [(item.partition(":")[0], item.rpartition(":")[2]) for item in items]


def read_class(found: re.Match[str], op: Op, ops: dict[str, Op]) -> Class:
    flags, words = read_words(found[5], FLAGS, SETTINGS)
    start = ops[words["start"][0]] if "start" in words else None
    weights = [
        Weight(*pair, is_trained=kind == "weights")
        for kind in ("weights", "buffers")
        for pair in pairs(words.get(kind, []))
    ]
    free = [p for p in op.parameters if p.name not in {"training", *(w.parameter for w in weights)}]
    if found["kind"] == "schedule":
        inputs = free[:1]
    else:
        inputs = [p for p in free if p.type == "Tensor" and p.default is None]
    known = {p.name: p for p in (*(start.parameters if start else ()), *free) if p not in inputs}
    settings, renamed = list(known.values()), {}
    if found["settings"] is not None:
        settings = []
        for item in re.findall(r"[^, ]+", found["settings"]):
            spelled, _, default = item.partition("=")
            [(name, original)] = pairs([spelled])
            renamed[original] = name
            p = Parameter(name, "Value", "", "{}") if name.endswith("_attr") else known[original]
            settings.append(replace(p, name=name, default=default or p.default))
    fixed = dict(re.findall(r"(\w+)=(\w+)", found["fixed"] or ""))
    named = words.get("alias", []), words.get("positional", [])
    return Class(found["name"], op, inputs, settings, renamed, start, fixed, weights, flags, *named)


def read_classes(library: Library, kind: str) -> list[Class]:
    ops = {op.symbol: op for op in library.ops}
    classes = []
    for op in library.ops:
        for line in op.classes:
            try:
                if not (found := LINE.fullmatch(line)):
                    raise ValueError(f"cannot read {line!r}")
                if found["kind"] == kind:
                    classes.append(read_class(found, op, ops))
            except (KeyError, ValueError) as error:
                raise SystemExit(f"{op.family}.cpp: {op.symbol}: {line}: {error!r}") from None
    return classes
