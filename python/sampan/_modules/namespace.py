"""The class of Sampan's public modules."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar

from sampan._modules.missing import as_users_spell, missing_attribute


class Namespace(ModuleType):
    """Says which name it lacks, and passes that habit on to its public submodules."""

    #: Submodules that load on first use, because Pyodide compiles each file at every start.
    _lazy: tuple[str, ...] = ()
    #: Other names that load on first use, each with the submodule that defines it.
    _lazy_names: ClassVar[dict[str, str]] = {}

    def __getattr__(self, name: str) -> Any:
        if name in self._lazy:
            return import_module(f"{self.__name__}.{name}")
        if name in self._lazy_names:
            return getattr(import_module(f"{self.__name__}.{self._lazy_names[name]}"), name)
        raise missing_attribute(as_users_spell(self.__name__), name, dir(self))

    def __dir__(self) -> Iterable[str]:
        return {*vars(self), *self._lazy, *self._lazy_names}

    def __setattr__(self, name: str, value: object) -> None:
        # This is how an import tells a package of its new submodule.
        super().__setattr__(name, value)
        _adopt_if_submodule(self, name, value)


def _adopt_if_submodule(parent: ModuleType, name: str, value: object) -> None:
    is_child = type(value) is ModuleType and value.__name__ == f"{parent.__name__}.{name}"
    if is_child and not name.startswith("_"):
        make_namespace(value)


def make_namespace(module: Any, cls: type[Namespace] = Namespace) -> None:
    module.__class__ = cls
    for name, value in vars(module).items():
        _adopt_if_submodule(module, name, value)


class PublicType(type):
    """Shows a class under the name that users know, as in `<class 'paddle.Tensor'>`."""

    def __repr__(cls) -> str:
        package, private, _ = cls.__module__.partition("._")
        if not private or not package.startswith("sampan"):
            return super().__repr__()
        return f"<class '{as_users_spell(package)}.{cls.__name__}'>"
