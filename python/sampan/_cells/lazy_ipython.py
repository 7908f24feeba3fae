"""Starts IPython's shell when a cell first needs it, since its import takes a second or more."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol

from sampan._environment.import_hooks import around_import

if TYPE_CHECKING:
    from sampan._cells.shell import Shell

#: One value in several forms, by media type.
Bundle = dict[str, Any]

_TERMINAL = "IPython.terminal.embed"


class Frontend(Protocol):
    """Where displays go: the page, or the standard output."""

    def publish(
        self, bundle: Bundle, metadata: Bundle, display_id: str | None, is_update: bool
    ) -> None: ...

    def clear(self, wait: bool) -> None: ...

    def pictures(self, value: object) -> Bundle:
        """The forms of a value that IPython does not know."""


def _embed(**options: Any) -> None:
    import_module(_TERMINAL).embed(**options)


@contextmanager
def _without_extras() -> Iterator[None]:
    """Keeps IPython from importing its terminal and its completer, which cells never use."""
    terminal = ModuleType(_TERMINAL)
    vars(terminal)["embed"] = _embed
    extras: dict[str, Any] = {_TERMINAL: terminal, "jedi": None}
    if sys.platform == "emscripten":
        # A download there, for a history that is off. IPython 8, on Python 3.10, needs it.
        extras["sqlite3"] = None
    extras = {name: module for name, module in extras.items() if name not in sys.modules}
    sys.modules.update(extras)
    try:
        yield
    finally:
        for name in extras:
            del sys.modules[name]


class LazyIPython:
    """`run_nested` runs the body of a magic such as %%capture, as a cell."""

    def __init__(
        self, main: ModuleType, frontend: Frontend, run_nested: Callable[[str], None]
    ) -> None:
        self._arguments = main, frontend, run_nested
        #: None until IPython is imported.
        self.shell: Shell | None = None
        around_import("IPython", self._starting)

    @contextmanager
    def _starting(self, _module: ModuleType) -> Iterator[None]:
        with _without_extras():
            yield
            self.get_ipython()

    def get_ipython(self) -> "Shell":
        """IPython's shell."""
        try:
            import_module("IPython")
        except ModuleNotFoundError as error:
            # Programs tell by a NameError that they are not under IPython.
            raise NameError(f"get_ipython needs IPython. {error}") from None
        if self.shell is None:
            from sampan._cells.shell import Shell

            self.shell = Shell.start(*self._arguments)
        return self.shell

    def display(self, *values: object, **options: Any) -> Any:
        self.get_ipython()
        return import_module("IPython.display").display(*values, **options)
