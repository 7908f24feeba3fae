"""Lets a notebook in any chapter import the modules at the root of its course."""

import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class _RootFinder(MetaPathFinder):
    def __init__(self, root: str) -> None:
        self._root = root

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(fullname, [self._root]) if path is None else None


def import_from(root: str) -> None:
    # On `sys.path`, a chapter named `pandas` would hide the wheel that is yet to be installed.
    sys.meta_path.append(_RootFinder(root))
