"""The Python layers and schedules. Their modules add what only Paddle's Python classes have."""

import re
from dataclasses import replace

from codegen.classes import FAMILIES, Class, read_classes
from codegen.declarations import Library, Parameter
from codegen.python import NOTICE, annotation, declare
from codegen.spellings import result_type

PRELUDE = """from __future__ import annotations

import builtins
from typing import TYPE_CHECKING

from sampan._generated import ops
{imports}

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from sampan._tensor import Tensor
    from sampan._tensor.typing import Ints, TensorLike
"""
LAYER_IMPORTS = """from sampan._bridge.calling import with_synonyms
from sampan.nn.layer import _function"""
SCHEDULE_IMPORTS = "from sampan.optimizer._schedule import LRScheduler"
BASES = {"loss": "Loss", "norm": "Spatial", "pooling": "Pool", "vision": "Spatial"}


def as_setting(p: Parameter) -> str:
    if p.name.endswith("_attr"):
        return f"{p.name}: Any = None"
    # Printing shows a list of one default size as that number.
    return declare(replace(p, default=p.default and re.sub(r"^{(\d+)}$", r"\1", p.default)))


def layer_class(layer: Class) -> str:
    prefix = "_" if layer.family == "activation" or "private" in layer.flags else ""
    held = [p.name for p in layer.settings if not p.name.endswith("_attr")]
    parameters = ", ".join([*map(as_setting, layer.settings), "name: builtins.str | None = None"])
    body = [f"super().__init__({', '.join(['name', *(f'{name}={name}' for name in held)])})"]
    if layer.start:
        given = {name: name for name in held} | layer.fixed
        arguments = [f"{p.name}={given[p.name]}" for p in layer.start.parameters if p.name in given]
        body.append(f"start = ops.{layer.start.symbol}({', '.join(arguments)})")
    for i, weight in enumerate(layer.weights):
        attr = f"{weight.parameter}_attr"
        attr = attr if any(p.name == attr for p in layer.settings) else "None"
        made = f"self._weight_from(start[{i}], {attr}, {weight.parameter!r}, {weight.is_trained})"
        body.append(f"self.{weight.name} = {made}")

    arguments, by_keyword = [], False
    for p in layer.op.parameters:
        source = layer.source_of(p, layer.settings)
        if source is None and p.name != "training":
            by_keyword = True
            continue
        own = prefix if source in layer.settings else ""
        value = (
            p.name if source in layer.inputs else f"self.{own}{source.name if source else p.name}"
        )
        arguments.append(f"{p.name}={value}" if by_keyword else value)
    inputs = ", ".join(f"{p.name}: Tensor" for p in layer.inputs)
    # Paddle prints the module of a class in some messages, and has the dropouts in `common`.
    home = "common" if layer.family == "dropout" else layer.family
    statements = "".join(f"        {line}\n" for line in body)
    return (
        f"class {layer.name}(_function.{BASES.get(layer.family, 'FunctionLayer')}):\n"
        f'    """{layer.op.doc}"""\n\n'
        f'    __module__ = "sampan.nn.layer.{home}"\n    _prefix = "{prefix}"\n\n'
        f"    @with_synonyms\n    def __init__(self, {parameters}) -> None:\n{statements}\n"
        f"    @with_synonyms\n    def forward(self, {inputs})"
        f" -> {annotation(result_type(layer.op.result).python)}:\n"
        f"        return ops.{layer.op.symbol}({', '.join(arguments)})\n"
    )


def schedule_class(schedule: Class) -> str:
    names = [p.name for p in schedule.settings]
    base = next((name for name in names if name in ("learning_rate", "base_learning_rate")), "0.1")
    parameters = ", ".join(as_setting(p).replace(" | Tensor", "") for p in schedule.settings)
    stored = "".join(f"        self.{name} = {name}\n" for name in names if name != base)
    arguments = ", ".join("self.base_lr" if name == base else f"self.{name}" for name in names)
    return (
        f'class {schedule.name}(LRScheduler):\n    """{schedule.op.doc}"""\n\n'
        '    __module__ = "sampan.optimizer.lr"\n\n'
        f"    def __init__(self, {parameters}, last_epoch: builtins.int = -1,"
        f" verbose: builtins.bool = False) -> None:\n{stored}"
        f"        super().__init__({base}, last_epoch, verbose)\n\n"
        "    def get_lr(self) -> builtins.float:\n"
        f"        return ops.{schedule.op.symbol}(self.last_epoch, {arguments})\n"
    )


def module(imports: str, classes: dict[str, str]) -> str:
    listed = f"__all__ = {list(classes)}\n"
    return NOTICE + "\n\n".join([PRELUDE.format(imports=imports), listed, *classes.values()])


def files(library: Library) -> dict[str, str]:
    layers, schedules = (
        [each for each in read_classes(library, kind) if "wrapped" not in each.flags]
        for kind in ("layer", "schedule")
    )
    families = {
        family: {layer.name: layer_class(layer) for layer in layers if layer.family == family}
        for family in ("common", *FAMILIES)
    }
    names = [layer.name for layer in layers]
    stars = "".join(f"from sampan.nn.layer._generated.{family} import *\n" for family in families)
    return {
        "nn/layer/_generated/__init__.py": f"{NOTICE}{stars}\n__all__ = {names}\n",
        **{f"nn/layer/_generated/{k}.py": module(LAYER_IMPORTS, v) for k, v in families.items()},
        "optimizer/_generated/__init__.py": NOTICE,
        "optimizer/_generated/schedules.py": module(
            SCHEDULE_IMPORTS, {each.name: schedule_class(each) for each in schedules}
        ),
    }
