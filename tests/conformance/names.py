"""Counts the names in the `__all__` of Paddle's modules that Sampan has too."""

import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path

NAMES_GOAL = 0.9
#: Modules that are not counted, with those inside them.
OUTSIDE = {
    "static graphs": ["static", "inference", "cost_model", "autograd.ir_backward"],
    "sparse tensors and graphs": ["sparse", "geometric"],
    "experiments": ["incubate"],
    "clusters": ["distributed"],
    "Paddle's own workings": [
        *("api_tracer", "device.custom_device"),
        *("device.default_backend", "device.gpgpu_backend"),
    ],
}
#: Importing every module would run programs, so the text tells which have a list with names in it.
_LIST = re.compile(r"""^__all__\b.*= *\[\s*['"#]""", re.MULTILINE)


def _is_counted(module):
    outside = (f"paddle.{name}." for names in OUTSIDE.values() for name in names)
    return "._" not in module and not f"{module}.".startswith(tuple(outside))


def read_names():
    """The public names of each counted module of the installed Paddle."""
    root = Path(import_module("paddle").__file__).parents[1]
    names = {}
    for path in sorted(root.glob("paddle/**/*.py")):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if _is_counted(module) and _LIST.search(path.read_text()):
            names[module] = sorted({*import_module(module).__all__})
    return names


def missing_names(names):
    """Those of each module that Sampan lacks."""
    missing = {}
    for module, wanted in names.items():
        found = None
        with suppress(ModuleNotFoundError):
            found = import_module(module.replace("paddle", "sampan", 1))
        missing[module] = [name for name in wanted if not hasattr(found, name)]
    return missing
