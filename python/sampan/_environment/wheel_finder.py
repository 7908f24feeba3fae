"""Installs a package into Pyodide at the moment when code first imports it."""

import dis
import sys
from collections.abc import Iterator, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType, ModuleType
from typing import Any

import sampan
from sampan._environment import wheels
from sampan._environment.wide_integers import NumpyFinder

_SAMPAN = sampan.__path__[0] + "/"


def _importers() -> Iterator[FrameType]:
    """The frames that led to this import, from the innermost, but for the finders' own."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        own = frame.f_code.co_filename.startswith(
            (f"{_SAMPAN}_environment/", "<frozen importlib._")
        )
        if not own and frame.f_globals.get("__name__") != "importlib":
            yield frame
        frame = frame.f_back


def _only_asks(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "importlib.util"


def _is_in_try(frame: FrameType) -> bool:
    code: Any = dis.Bytecode(frame.f_code)
    return any(entry.start <= frame.f_lasti < entry.end for entry in code.exception_entries)


def _is_optional() -> bool:
    """Whether a library, as it loads, looks for a module that it can do without.

    pandas looks for pyarrow, and hashlib for OpenSSL. Neither is a reason to download megabytes.
    """
    is_guarded = False
    for frame in _importers():
        path = frame.f_code.co_filename
        if path.startswith(_SAMPAN) or not path.startswith(("/lib/python", "<frozen ")):
            return False
        is_guarded = is_guarded or _only_asks(frame) or _is_in_try(frame)
        if is_guarded and frame.f_code.co_name == "<module>":
            return True
    return False


class _WheelFinder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None or _is_optional():
            return None
        for name, package in wheels.catalog().items():
            # The lock file spells some modules as it does their packages.
            if fullname in (module.replace("-", "_") for module in package["imports"]):
                return self._install(name, fullname)
        return None

    def _install(self, name: str, module: str) -> ModuleSpec | None:
        try:
            wheels.install(name)
        except wheels.UnavailableError as error:
            if _only_asks(next(_importers())):
                return None
            advice = f"With a network, a cell can get it by `%pip install {name}`"
            raise ModuleNotFoundError(f"{error}. {advice}.", name=module) from None
        return PathFinder.find_spec(module)


def install_wheel_finder() -> None:
    finder = _WheelFinder()
    sys.meta_path[:] = [NumpyFinder(finder), *sys.meta_path, finder]
