"""Prints each public name of the Python package."""

import inspect
import pkgutil
from importlib import import_module

import sampan
from sampan._environment.aliases import install_aliases


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith("sampan")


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


everything = dict(exports())
classes = {value for value in everything.values() if inspect.isclass(value)}
for path, value in everything.items():
    print(path)
    if inspect.isclass(value) and path.count(".") <= 2:
        # What it has from another public class is listed there.
        inherited = {name for base in value.__mro__[1:] if base in classes for name in dir(base)}
        for name in set(dir(value)) - inherited:
            if not name.startswith("_"):
                print(f"{path}.{name}")
