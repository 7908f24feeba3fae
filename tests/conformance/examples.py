"""Reads the examples out of the docstrings of the installed Paddle or PyTorch."""

import re
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType

#: The modules whose public names are measured, in groups that each have a goal.
GROUPS = {
    "tensors": ["paddle", "paddle.linalg"],
    "networks": [
        "paddle.nn",
        "paddle.nn.functional",
        "paddle.optimizer",
        "paddle.io",
        "paddle.metric",
    ],
    "others": [
        "paddle.nn.initializer",
        "paddle.nn.utils",
        "paddle.optimizer.lr",
        "paddle.vision.transforms",
    ],
    "signals": ["paddle.fft", "paddle.signal", "paddle.audio.features", "paddle.audio.functional"],
    "vision": ["paddle.vision.models", "paddle.vision.ops"],
    "distributions": ["paddle.distribution"],
    "tools": ["paddle.autograd", "paddle.utils", "paddle.text", "paddle.audio"],
    "compatibles": ["paddle.compat", "paddle.compat.nn", "paddle.compat.nn.functional"],
    "functions of torch": ["torch"],
    "modules of torch.nn": ["torch.nn"],
    "functions of torch.nn": ["torch.nn.functional"],
    "submodules of torch": ["torch.linalg", "torch.fft", "torch.special"],
}

_BLOCK = re.compile(r"^\s*\.\. code-block::.*$", re.MULTILINE)
_PROMPT = re.compile(r"\s*(>>>|\.\.\.)(?: (.*))?")


@dataclass
class Example:
    source: str
    group: str
    #: Each name whose docstring holds it, as `paddle.grad:2` for a second example.
    names: list[str] = field(default_factory=list)

    @property
    def is_static(self):
        return re.search(r"^[^#\n]*\benable_static\(", self.source, re.MULTILINE) is not None


def _code(block):
    """The lines after prompts. A `...` that follows no code is part of a written output."""
    lines, in_code = [], False
    for line in filter(str.strip, block.splitlines()):
        prompt = _PROMPT.fullmatch(line)
        in_code = prompt is not None and (in_code or prompt[1] == ">>>")
        if in_code:
            lines.append(prompt[2] or "")
    return "\n".join(lines)


def _docstrings(library):
    for group, modules in GROUPS.items():
        for module in (import_module(m) for m in modules if m.partition(".")[0] == library):
            for name, value in sorted(vars(module).items()):
                if not name.startswith("_") and not isinstance(value, ModuleType):
                    docstring = value.__doc__ if isinstance(value.__doc__, str) else ""
                    yield group, f"{module.__name__}.{name}", docstring


def read_examples(library):
    """Every example, counted once however many aliases share it.

    In Paddle each code block stands alone. In PyTorch a docstring is one session at the prompt.
    """
    examples = {}
    for group, name, docstring in _docstrings(library):
        blocks = _BLOCK.split(docstring) if library == "paddle" else [docstring]
        for number, source in enumerate(filter(None, map(_code, blocks)), 1):
            example = examples.setdefault(source, Example(source, group))
            example.names.append(name if number == 1 else f"{name}:{number}")
    return list(examples.values())
