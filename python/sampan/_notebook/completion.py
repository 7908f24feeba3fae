"""The names that may follow what has been typed."""

import builtins
import keyword
import re
import sys
from collections.abc import Mapping
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from sampan._environment.aliases import ALIASES
from sampan._notebook.inference import value_at_end
from sampan._notebook.lookup import (
    ABSENT,
    dotted_end,
    has_type,
    imported,
    library,
    nesting_at_end,
    stored,
)
from sampan._notebook.signatures import call_at
from sampan._notebook.variables import is_layer, layer_members

_MODULE = re.compile(r"\s*(?:from\s+|import\s+(?:.*,\s*)?)[\w.]*")
_FROM = re.compile(r"\s*from\s+([\w.]+)\s+import\s+[\w\s,(]*")

#: The type of each completion, by its label.
Offers = dict[str, str]


def _kind(value: Any, otherwise: str) -> str:
    if has_type(value, type):
        return "class"
    if has_type(value, ModuleType):
        return "namespace"
    is_function = callable(value) or has_type(value, classmethod, staticmethod)
    return "function" if is_function and not is_layer(value) else otherwise


def _members(owner: Any) -> Offers:
    if owner is ABSENT:
        return {}
    if has_type(owner, ModuleType):
        # What is not loaded yet goes by its spelling.
        lazy = {name: "class" if name[0].isupper() else "function" for name in dir(owner)}
        loaded = {name: _kind(value, "variable") for name, value in vars(owner).items()}
        return lazy | {name: "namespace" for name in _submodules(owner) if name in lazy} | loaded
    # The owner's own `__dir__` may be the learner's.
    names = type.__dir__(owner) if has_type(owner, type) else object.__dir__(owner)
    names = [*names, *(layer_members(owner) if is_layer(owner) else ())]
    return {name: _kind(stored(owner, name), "property") for name in names if type(name) is str}


def _submodules(package: object) -> Offers:
    folders = vars(package).get("__path__", []) if has_type(package, ModuleType) else []
    return {module.name: "namespace" for module in iter_modules(folders)}


def _module(path: str) -> object:
    found = library(path)
    return sys.modules.get(path, ABSENT) if found is ABSENT else found


def _globals(before: str, variables: Mapping[str, object]) -> Offers:
    offers = dict.fromkeys(keyword.kwlist, "keyword") | dict.fromkeys(imported(before), "namespace")
    for name, value in (*vars(builtins).items(), *variables.items()):
        offers.setdefault(name, _kind(value, "variable"))
    return offers


def _keywords(opening: str, before: str, variables: Mapping[str, object]) -> Offers:
    call = call_at(opening, before, variables)
    parameters = call.signature.parameters.values() if call and call.signature else ()
    named = (p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
    return {f"{parameter.name}=": "property" for parameter in named}


def complete(before: str, variables: Mapping[str, object]) -> list[dict[str, str]]:
    nesting, line, dotted = nesting_at_end(before), before.rpartition("\n")[2], dotted_end(before)
    path, dot, start = dotted.rpartition(".")
    earlier = before[: len(before) - len(dotted)].rstrip()
    if nesting.quote or nesting.in_comment or dotted[:1].isdigit():
        return []
    if _MODULE.fullmatch(line):
        roots = dict.fromkeys((*ALIASES, "numpy", *sys.stdlib_module_names), "namespace")
        offers = _submodules(_module(path)) if dot else roots
    elif source := _FROM.fullmatch(line):
        offers = _submodules(package := _module(source[1])) | _members(package)
    elif dot:
        offers = _members(value_at_end(line.rpartition(".")[0], before, variables))
    else:
        offers = _globals(before, variables)
        if nesting.brackets and earlier.endswith(("(", ",")):
            offers = _keywords(nesting.brackets[-1], before, variables) | offers
    return [
        {"label": label, "type": kind}
        for label, kind in sorted(offers.items(), key=lambda x: (x[0][-1:] != "=", x[0]))
        if label.lower().startswith(start.lower())
        and label.removesuffix("=").isidentifier()
        and (start.startswith("_") or not label.startswith("_"))
    ]
