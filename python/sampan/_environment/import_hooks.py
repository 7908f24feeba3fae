"""Runs code around the import of a package, without importing it any sooner."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Hook = Callable[[ModuleType], AbstractContextManager[object]]
Adapter = Callable[[Any], None]

_around: dict[str, Hook] = {}
_after: dict[str, set[Adapter]] = {}


class _HookedLoader(Loader):
    def __init__(self, loader: Loader, name: str) -> None:
        self._loader, self._name = loader, name

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__loader__ = module.__spec__.loader = self._loader
        with _around.get(self._name, nullcontext)(module):
            self._loader.exec_module(module)
        for adapt in _after.get(self._name, ()):
            adapt(module)


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in _around and fullname not in _after:
            return None
        for finder in sys.meta_path:
            spec = None if finder is self else finder.find_spec(fullname, path, target)
            if spec is not None:
                spec.loader = spec.loader and _HookedLoader(spec.loader, fullname)
                return spec
        return None


_finder = _Finder()


def around_import(name: str, hook: Hook) -> None:
    """The code of the module `name`, which must be Python, will run inside `hook(module)`."""
    _around[name] = hook
    _install()


def after_import(name: str, adapt: Adapter) -> None:
    _after.setdefault(name, set()).add(adapt)
    _install()


def _install() -> None:
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
