"""The class of Sampan's public modules."""

from collections.abc import Iterable
from functools import cached_property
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
    #: Public names that `import *` leaves out.
    _unlisted: tuple[str, ...] = ()

    @cached_property
    def __all__(self) -> list[str]:
        """For a module that has no list of its own. Submodules are left out, as in Paddle."""
        public = {
            name: value
            for name, value in vars(self).items()
            if not name.startswith("_") and not isinstance(value, ModuleType)
        }
        own = [k for k, value in public.items() if getattr(value, "__module__", 0) == self.__name__]
        # A package imports names to offer them, as does a module that defines none. Any other
        # module imports them for its own use.
        offered = own if own and "__path__" not in vars(self) else public
        return sorted({*offered, *self._lazy_names} - {*self._unlisted})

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
        if not package.startswith("sampan" if private else "sampan.torch."):
            return super().__repr__()
        return f"<class '{as_users_spell(package)}.{cls.__name__}'>"
