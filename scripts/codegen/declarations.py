"""Reads the ops, and the enums that hosts share, out of the C++ sources.

An op is a function whose documentation ends in an `@op` line. docs/architecture.md explains the
words on that line.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from codegen.spellings import parameter_type, result_type

OP = re.compile(
    r"(?P<doc>(?:^///(?! @op).*\n)+)/// @op(?P<words>.*)\n"
    r"(?P<result>[\w:]+(?:<[^()]*>)?)\s+(?P<symbol>\w+)\((?P<parameters>[^;]*?)\)\s*\{",
    re.MULTILINE,
)
PARAMETER = re.compile(
    r"\s*(?P<declared>(?:const )?(?P<type>[\w:<>]+)&?)\s+(?P<name>\w+)"
    r"(?:\s*/\* = (?P<default>.*?) \*/)?\s*(?:,|$)"
)
FLAGS = {
    "method",
    "inplace",
    "rebinds",
    "internal",
    "state",
    "property",
    "setter",
    "varargs",
    "widens",
    "multiplies",
    "wrapped",
}
SETTINGS = {"name", "alias", "in", "fields", "flow"}
#: python/sampan/_notebook/rules.py says what each of these means.
FLOWS = {
    *("elementwise", "move", "choice", "ordering", "reduction", "scan", "lane"),
    *("product", "outer", "dot", "source", "backward", "custom"),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    declared: str
    default: str | None

    @property
    def nullable(self) -> bool:
        return self.default == "{}" or self.type.startswith("std::optional")


@dataclass(frozen=True)
class Op:
    symbol: str
    name: str
    doc: str
    family: str
    result: str
    parameters: list[Parameter]
    flags: set[str]
    aliases: list[str]
    modules: list[str]
    fields: list[str]
    #: How its elements flow, and then the parameters that this applies to.
    flow: list[str]
    #: Its `@layer` and `@schedule` lines.
    classes: list[str]
    in_place_of: "Op | None" = field(default=None, repr=False)

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]

    @property
    def returns_itself(self) -> bool:
        """By Paddle's convention, a name that ends in `_` changes and returns its first tensor."""
        return self.name.endswith("_")

    def in_place_form(self) -> "Op":
        first, *rest = self.parameters
        return replace(
            self,
            symbol=f"{self.symbol}_",
            name=f"{self.name}_",
            doc=f"`{self.name}`, written back into `{first.name}`.",
            parameters=[Parameter(first.name, "Tensor", "const Tensor&", None), *rest],
            flags=self.flags - {"widens", "multiplies"},
            aliases=[f"{alias}_" for alias in self.aliases],
            flow=[],
            classes=[],
            in_place_of=self,
        )


def read_parameters(text: str) -> list[Parameter]:
    text = " ".join(text.split())
    if unread := PARAMETER.sub("", text):
        raise ValueError(f"cannot read the parameter {unread!r}")
    return [
        Parameter(found["name"], found["type"], found["declared"], found["default"])
        for found in PARAMETER.finditer(text)
    ]


def read_words(
    text: str, known_flags: set[str], known_settings: set[str]
) -> tuple[set[str], dict[str, list[str]]]:
    """The words such as `method`, and those such as `alias=a,b`."""
    words = text.split()
    flags = {word for word in words if "=" not in word}
    settings = {
        key: value.split(",") for key, _, value in (w.partition("=") for w in words) if value
    }
    if unknown := (flags - known_flags) | (settings.keys() - known_settings):
        raise ValueError(f"unknown words: {sorted(unknown)}")
    return flags, settings


def read_op(found: re.Match[str], family: str) -> Op:
    flags, settings = read_words(found["words"], FLAGS, SETTINGS)
    comment = " ".join(line.removeprefix("///").strip() for line in found["doc"].splitlines())
    doc, *classes = re.split(r" (?=@(?:layer|schedule) )", comment)
    is_function = not flags & {"internal", "property", "setter"}
    op = Op(
        symbol=found["symbol"],
        name=settings.get("name", [found["symbol"]])[0],
        doc=doc,
        family=family,
        result=" ".join(found["result"].split()),
        parameters=read_parameters(found["parameters"]),
        flags=flags,
        aliases=settings.get("alias", []),
        modules=settings.get("in", ["paddle"]) if is_function else [],
        fields=settings.get("fields", []),
        flow=settings.get("flow", []),
        classes=classes,
    )
    names = {p.name for p in op.parameters}
    if op.flow and (op.flow[0] not in FLOWS or not names.issuperset(op.flow[1:])):
        raise ValueError(f"the flow must be one of {sorted(FLOWS)}, and then name parameters")
    result_type(op.result)
    for parameter in op.parameters:
        parameter_type(parameter.type)
    return op


def read_ops(sources: Path) -> list[Op]:
    """Every op, in the order that gives each its number."""
    ops = []
    for path in sorted(sources.rglob("*.cpp")):
        text = path.read_text(encoding="utf-8")
        definitions = list(OP.finditer(text))
        if len(definitions) != text.count("/// @op"):
            raise SystemExit(f"{path}: an @op line lacks its documentation or its function")
        for found in definitions:
            try:
                op = read_op(found, path.stem)
            except KeyError as error:
                raise SystemExit(f"{path}: {found['symbol']}: no bridge carries {error}") from None
            except ValueError as error:
                raise SystemExit(f"{path}: {found['symbol']}: {error}") from None
            ops += [op, op.in_place_form()] if op.flags & {"inplace", "rebinds"} else [op]
    return ops


def read_enum(header: Path, name: str) -> list[str]:
    text = re.sub(r"//.*", "", header.read_text(encoding="utf-8"))
    return re.findall(r"\w+", text.split(f"enum class {name} ")[1].split("{")[1].split("}")[0])


@dataclass(frozen=True)
class Library:
    ops: list[Op]
    dtypes: list[str]
    enums: dict[str, list[str]]

    @staticmethod
    def read(core: Path) -> "Library":
        return Library(
            read_ops(core / "src"),
            [name.lower() for name in read_enum(core / "include/sampan/dtype.h", "DType")],
            {
                "Tag": read_enum(core / "src/bridge/wire.h", "Tag"),
                "Dialect": read_enum(core / "src/calls/dialect.h", "Dialect"),
                "ErrorKind": read_enum(core / "include/sampan/error.h", "ErrorKind"),
            },
        )

    def modules(self) -> dict[str, dict[str, Op]]:
        """The public functions of each module, by name."""
        found: dict[str, dict[str, Op]] = {}
        for op in self.ops:
            for module in op.modules:
                found.setdefault(module, {}).update(dict.fromkeys(op.names, op))
        return found

    def flagged(self, flag: str) -> list[Op]:
        return [op for op in self.ops if flag in op.flags]

    def setter_of(self, getter: Op) -> Op | None:
        return next((op for op in self.flagged("setter") if op.name == f"set_{getter.name}"), None)
