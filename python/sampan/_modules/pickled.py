"""Keeps loading the pickles of tensors and layers that name a module by where it once was."""

import sys
from importlib import import_module

_MOVED = {
    "_dtype": "_bridge.dtype",
    "_place": "_bridge.place",
    "_protocols": "_tensor.base",
    "_size": "_tensor.size",
    "_manipulation": "_tensor.manipulation",
    "_maths": "_tensor.maths",
}


def alias_moved_modules() -> None:
    for before, now in _MOVED.items():
        sys.modules[f"sampan.{before}"] = import_module(f"sampan.{now}")
