"""Installs a wheel into Pyodide at the moment when code first imports it.

The import may come from deep inside a synchronous call such as `Tensor.numpy()`, so nothing here
can wait for a promise: the host reads files synchronously.
"""

import json
import sys
from collections.abc import Callable, Sequence
from importlib import invalidate_caches
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from types import ModuleType
from typing import Protocol, TypedDict
from zipfile import ZipFile

from sampan._environment.wide_integers import NumpyFinder

_BUILT_FOR = {"numpy": "NumPy", "matplotlib": "Matplotlib"}


class HostBytes(Protocol):
    def to_bytes(self) -> bytes: ...


class _Wheel(TypedDict):
    file: str
    imports: list[str]
    depends: list[str]


class _WheelFinder(MetaPathFinder):
    def __init__(self, read: Callable[[str], HostBytes | None], site_packages: str) -> None:
        self._read = read
        self._site_packages = site_packages
        self._installed: set[str] = set()

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None:
            return None
        # Read afresh each time, since the build may finish a wheel after Python has started.
        listing = self._read("index.json")
        index: dict[str, _Wheel] = {} if listing is None else json.loads(listing.to_bytes())
        for name, wheel in index.items():
            if fullname in wheel["imports"]:
                self._install(name, index)
                invalidate_caches()
                return PathFinder.find_spec(fullname)
        if fullname in _BUILT_FOR:
            raise _missing(fullname)
        return None

    def _install(self, root: str, index: dict[str, _Wheel]) -> None:
        needed = [root]
        for name in needed:
            if name not in index:
                raise _missing(name)
            needed += [other for other in index[name]["depends"] if other not in needed]
        # The root goes last, so that a failure on the way leaves it to be tried again.
        for name in reversed(needed):
            if name in self._installed:
                continue
            contents = self._read(index[name]["file"])
            if contents is None:
                raise _missing(name)
            with ZipFile(BytesIO(contents.to_bytes())) as archive:
                archive.extractall(self._site_packages)
            self._installed.add(name)


def _missing(name: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(
        f"{_BUILT_FOR.get(name, name)} is not in this build of Sampan. `npm run build` puts its "
        "WebAssembly wheel in dist/wheels, or says why it cannot.",
        name=name,
    )


def install_wheel_finder(read: Callable[[str], HostBytes | None], site_packages: str) -> None:
    """`read` gives a file from the folder of wheels, or None if it is not there."""
    wheels = _WheelFinder(read, site_packages)
    sys.meta_path[:] = [NumpyFinder(wheels), *sys.meta_path, wheels]
