"""Prints each public name of the Python package, with its parameters and their defaults."""

import inspect
import pkgutil
import re
from importlib import import_module

import sampan
from sampan._environment.aliases import install_aliases

#: The first is listed as the class itself, and the second comes with Python 3.14.
UNLISTED = {"__init__", "__annotate_func__"}


def is_public(name):
    return not name.startswith("_") or re.fullmatch(r"__\w+__", name)


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith("sampan")


def signature(value):
    if not callable(value):
        return ""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return "(…)"
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return re.sub(r"<[^<>]* at 0x\w+>", "…", str(bare))


def is_meant(module, name):
    """What neither a module's `__all__` nor its package has, it imports for its own use."""
    offered = [*getattr(module, "__all__", [name]), *dir(import_module(module.__package__))]
    return name in offered


def exports():
    install_aliases()
    paths = [module.name for module in pkgutil.walk_packages(sampan.__path__, "sampan.")]
    for path in ["sampan", *(path for path in paths if "._" not in path), "torch"]:
        module = import_module(path)
        for name in dir(module):
            value = getattr(module, name)
            is_constant = isinstance(value, (int, float)) and name != "TYPE_CHECKING"
            if (
                not name.startswith("_")
                and (is_ours(value) or is_constant)
                and is_meant(module, name)
            ):
                yield f"{path}.{name}", value


def members(cls, classes):
    """Those that it does not have from another public class, which lists them."""
    parents = [base for base in cls.__mro__[1:] if base in classes]
    yield from (f" is a {parent.__name__}" for parent in parents)
    own = [base for base in cls.__mro__ if is_ours(base)]
    own = [base for base in own if not any(issubclass(parent, base) for parent in parents)]
    for name in {name for base in own for name in vars(base) if is_public(name)} - UNLISTED:
        member = getattr(cls, name, None)
        if not name.startswith("_") or (inspect.isfunction(member) and is_ours(member)):
            yield f".{name}{signature(member)}"


everything = dict(exports())
classes = {value for value in everything.values() if inspect.isclass(value)}
described = set()
for path, value in everything.items():
    print(
        path
        + ("" if inspect.isclass(value) and hasattr(value, "__members__") else signature(value))
    )
    if inspect.isclass(value) and value not in described:
        described.add(value)
        for member in members(value, classes):
            print(path + member)
