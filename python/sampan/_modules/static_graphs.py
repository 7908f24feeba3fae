"""The modules of static graphs. They import, so that a stray import is harmless, but do not run."""

from typing import Any, NoReturn

from sampan._modules.missing import as_users_spell, no_static_graphs
from sampan._modules.namespace import Namespace


class _GraphName:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> "_GraphName":
        if name.startswith("_"):
            raise AttributeError(name)
        return _GraphName(f"{self._name}.{name}")

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise no_static_graphs(self._name)

    __mro_entries__ = __call__


class GraphModule(Namespace):
    # As a package, it lets the import of a submodule get as far as the finder that explains.
    __path__ = ()  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        return getattr(_GraphName(as_users_spell(self.__name__)), name)
