"""The packages that Pyodide can have, and their installation.

An import may come from deep inside a synchronous call such as `Tensor.numpy()`, so nothing here can
wait for a promise. The host, in python/host/start.ts, reads files synchronously.
"""

import json
import os
import re
import site
from collections.abc import Callable
from functools import cache
from importlib import import_module, invalidate_caches
from io import BytesIO
from types import FrameType
from typing import TypedDict
from zipfile import ZipFile

from sampan._environment.aliases import ALIASES


class Package(TypedDict):
    """An entry of Pyodide's lock file, or of a site's index."""

    name: str
    version: str
    file_name: str
    sha256: str
    imports: list[str]
    depends: list[str]
    package_type: str


class UnavailableError(Exception):
    """A package cannot be had, for the reason given."""


#: What Sampan stands in for. The real Paddle and PyTorch are gigabytes that no import would reach.
PROVIDED = re.compile(
    "|".join([*ALIASES, r"paddlepaddle(-.*)?|sampan|jupyter(lab)?|notebook|ipykernel"])
)
#: The version of each package that has been unpacked.
installed: dict[str, str] = {}


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def is_library(frame: FrameType) -> bool:
    """Whether it runs the standard library or a package, and not the user's code or Sampan."""
    path = frame.f_code.co_filename
    return path.startswith(("/lib/python", "<frozen ")) and "/site-packages/sampan/" not in path


def is_compiled(package: Package) -> bool:
    return not package["file_name"].endswith("-any.whl")


def default_index() -> str:
    return os.environ.get("PIP_INDEX_URL") or "https://pypi.org/simple"


@cache
def catalog() -> dict[str, Package]:
    """Pyodide's packages, and those that `sampan site` has added."""
    host = import_module("_sampan_host")
    index = host.read_wheel("index.json")
    added = {} if isinstance(index, str) else json.loads(index.to_bytes())
    return {**json.loads(host.locked_packages()), **added}


def read_from_host(package: Package) -> bytes:
    contents = import_module("_sampan_host").read_wheel(package["file_name"])
    if isinstance(contents, str):
        raise UnavailableError(f"{package['name']} could not be loaded: {contents}")
    return bytes(contents.to_bytes())


def install(name: str, read: Callable[[Package], bytes] = read_from_host) -> None:
    """Unpacks a package of the catalog with its dependencies, or none if one cannot be read."""
    installing = import_module("_sampan_host").installing
    needed = _not_installed(name)
    files = []
    try:
        for done, package in enumerate(needed):
            installing(name, done / (len(needed) + 1))
            files.append(read(package))
        installing(name, len(needed) / (len(needed) + 1))
        # The package itself goes last, so that after an interrupt its import comes here again.
        for package, contents in reversed(list(zip(needed, files, strict=True))):
            unpack(package, contents)
    finally:
        installing()


def _not_installed(root: str) -> list[Package]:
    names = [root]
    for name in names:
        for other in map(canonical, catalog()[name]["depends"]):
            # The optional parts of the standard library, such as sqlite3, wait for their import.
            is_standard = catalog()[other]["package_type"] == "cpython_module"
            if other not in names and other not in installed and not is_standard:
                names.append(other)
    return [catalog()[name] for name in names if name not in installed]


def unpack(package: Package, contents: bytes) -> None:
    is_library = package["package_type"] == "shared_library"
    with ZipFile(BytesIO(contents)) as archive:
        archive.extractall("/usr/lib" if is_library else site.getsitepackages()[0])
    installed[canonical(package["name"])] = package["version"]
    invalidate_caches()
