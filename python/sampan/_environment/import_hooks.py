"""Runs code around the import of a package, without importing it any sooner."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

Hook = Callable[[ModuleType], AbstractContextManager[None]]


class _HookedLoader(Loader):
    def __init__(self, loader: Loader, hook: Hook) -> None:
        self._loader, self._hook = loader, hook

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__loader__ = module.__spec__.loader = self._loader
        with self._hook(module):
            self._loader.exec_module(module)


class _Finder(MetaPathFinder):
    def __init__(self) -> None:
        self.hooks: dict[str, Hook] = {}

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # With its hook taken out, the search passes on to the other finders.
        if fullname in sys.modules or (hook := self.hooks.pop(fullname, None)) is None:
            return None
        try:
            spec = find_spec(fullname)
        finally:
            self.hooks[fullname] = hook
        if spec is not None and spec.loader is not None:
            spec.loader = _HookedLoader(spec.loader, hook)
        return spec


_finder = _Finder()


def around_import(name: str, hook: Hook) -> None:
    """The code of the module `name`, which must be Python, will run inside `hook(module)`."""
    _finder.hooks[name] = hook
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
