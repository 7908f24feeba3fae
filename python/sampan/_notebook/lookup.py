"""Finds what a dotted name stands for, without running any of the learner's code."""

import re
from contextlib import suppress
from importlib import import_module
from inspect import getattr_static
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from sampan._cells.nesting import Nesting
from sampan._environment.aliases import ALIASES
from sampan._notebook.variables import is_layer, layer_members

ABSENT = object()
#: The dotted name in which a text ends. It starts with its dot if it follows a call or an index.
_DOTTED = re.compile(r"[\w.]*\Z")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +([\w.]+)(?: +as +(\w+))?", re.MULTILINE)


def has_type(value: object, *types: type) -> bool:
    """Unlike `isinstance`, this never asks the value itself."""
    return issubclass(type(value), types)


def nesting_at_end(text: str) -> Nesting:
    nesting = Nesting()
    for line in text.split("\n"):
        nesting.feed(line)
    return nesting


def dotted_end(text: str) -> str:
    # The search takes quadratic time, and a line may be long.
    found = _DOTTED.search(text[-200:])
    return found[0] if found else ""


def stored(owner: object, name: str) -> Any:
    """The attribute as it lies in its table, so that a property is not yet called."""
    found = getattr_static(owner, name, ABSENT)
    return layer_members(owner).get(name, ABSENT) if found is ABSENT and is_layer(owner) else found


def attribute(owner: Any, name: str) -> Any:
    found = stored(owner, name)
    if has_type(found, staticmethod):
        return found.__func__
    if has_type(found, classmethod):
        return MethodType(found.__func__, owner)
    is_inherited = not has_type(owner, type) and found is getattr_static(type(owner), name, None)
    if is_inherited and has_type(found, FunctionType):
        return MethodType(found, owner)
    is_ours = has_type(found, property) and str(found.fget.__module__).startswith("sampan.")
    is_native = has_type(found, GetSetDescriptorType, MemberDescriptorType, type(list.append))
    # Modules load their submodules on first use.
    is_lazy = found is ABSENT and has_type(owner, ModuleType) and owner.__name__ != "__main__"
    with suppress(Exception):
        if is_lazy:
            return getattr(owner, name)
        if is_inherited and (is_ours or is_native):
            return found.__get__(owner)
    return ABSENT if has_type(found, property) else found


def library(path: str) -> object:
    """A module of Sampan's, or something in one. Importing any other could do anything."""
    root, *names = path.split(".")
    found: object = ABSENT
    if root in (*ALIASES, "sampan"):
        found = import_module(module := ALIASES.get(root, root))
        for name in names:
            module = f"{module}.{name}"
            if (found := attribute(found, name)) is ABSENT:
                with suppress(Exception):
                    found = import_module(module)
    return found


def imported(text: str) -> dict[str, str]:
    """The path that each name will have once the imports in `text` have run."""
    paths = {}
    for package, path, alias in _IMPORT.findall(text):
        root = path.partition(".")[0]
        paths[alias or root] = f"{package}.{path}" if package else path if alias else root
    return paths
