"""Installs a package into Pyodide at the moment when code first imports it."""

import dis
import sys
from collections.abc import Iterator, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from itertools import takewhile
from types import FrameType, ModuleType
from typing import Any

from sampan._environment import wheels
from sampan._environment.wide_integers import adapt_integers

_MACHINERY = ("importlib", "_frozen_importlib", "sampan._environment.")


def _importers() -> Iterator[FrameType]:
    """The frames that led to this import, from the innermost, without those of the machinery."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        module = frame.f_globals.get("__name__") or ""
        if _is_compiled(frame) or _only_asks(frame) or not module.startswith(_MACHINERY):
            yield frame
        frame = frame.f_back


def _is_compiled(frame: FrameType) -> bool:
    """Whether it stands for a compiled module that is loading, which has no frame of its own."""
    return frame.f_code.co_qualname.startswith("ExtensionFileLoader.")


def _only_asks(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "importlib.util"


def _may_fail(frame: FrameType) -> bool:
    if frame.f_code.co_name == "import_optional_dependency":  # pandas says what it means.
        return frame.f_locals.get("errors") != "raise"
    code: Any = dis.Bytecode(frame.f_code)
    is_in_try = any(entry.start <= frame.f_lasti < entry.end for entry in code.exception_entries)
    return is_in_try or _is_compiled(frame)


def _is_optional() -> bool:
    """Whether a library looks for a module that it can do without.

    pandas looks for pyarrow, and hashlib for OpenSSL. Neither is a reason to download megabytes.
    """
    frames = list(takewhile(wheels.is_library, _importers()))
    # `find_spec` is in the standard library, whoever calls it.
    if frames and _only_asks(frames[0]):
        return len(frames) > 1
    # A `try` further out is about this import only if it runs as a module loads.
    return any(
        _may_fail(frame)
        for depth, frame in enumerate(frames)
        if depth == 0 or frame.f_code.co_name == "<module>"
    )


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
    sys.meta_path.append(_WheelFinder())
    adapt_integers()
