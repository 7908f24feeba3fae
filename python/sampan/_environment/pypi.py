"""Chooses and downloads wheels from a package index, for Pyodide."""

import hashlib
import os
import platform
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from html.parser import HTMLParser
from importlib import import_module
from importlib.metadata import PathDistribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import unquote, urldefrag, urljoin
from zipfile import BadZipFile, ZipFile
from zipfile import Path as ZipPath

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import sys_tags
from packaging.utils import parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from sampan._environment.sdist import build_wheel
from sampan._environment.wheels import (
    Package,
    UnavailableError,
    canonical,
    default_index,
    install,
    is_compiled,
    read_from_host,
)
from sampan.utils._transfer import transfer
from sampan.utils.download import file_name, is_offline, is_url

_CDN = "https://cdn.jsdelivr.net/pyodide/v{}/full"
_TAGS = frozenset(sys_tags())


class Wheel(NamedTuple):
    package: Package
    contents: bytes
    requires: list[Requirement]


def download(address: str) -> bytes:
    """Checks the file against the `#sha256=…` that its address may end in."""
    url, fragment = urldefrag(address)
    if is_offline():
        raise UnavailableError(f"{url} was not downloaded: SAMPAN_OFFLINE is set")
    file = BytesIO()
    try:
        transfer(url, lambda piece, _: file.write(piece))
    except OSError as error:
        raise UnavailableError(f"{url} was not downloaded: {error}") from None
    sha256 = fragment.partition("sha256=")[2]
    if sha256 and hashlib.sha256(file.getvalue()).hexdigest() != sha256:
        raise UnavailableError(f"{url} does not have the SHA-256 {sha256}")
    return file.getvalue()


def read_from_anywhere(package: Package) -> bytes:
    """A file of the lock, from the first that has it: the host, Pyodide's distribution, or PyPI."""
    with suppress(UnavailableError):
        return read_from_host(package)
    version, file = import_module("_sampan_host").pyodide_version, package["file_name"]
    base = os.environ.get("SAMPAN_PYODIDE_CDN") or _CDN.format(version)
    try:
        if base == "off":
            raise UnavailableError(f"{file} was not downloaded: SAMPAN_PYODIDE_CDN is off")
        return download(f"{base.rstrip('/')}/{file}#sha256={package['sha256']}")
    except UnavailableError:
        if is_compiled(package):
            raise
    name, exactly = canonical(package["name"]), SpecifierSet(f"=={package['version']}")
    return Resolver(lambda _: False, default_index()).newest(name, exactly).contents


def read_wheel(address: str) -> Wheel:
    """`address` is a path or a URL."""
    name = unquote(file_name(address))
    try:
        if parse_wheel_filename(name)[3].isdisjoint(_TAGS):
            raise UnavailableError(f"{name} was compiled for another machine")
        contents = download(address) if is_url(address) else Path(address).read_bytes()
        roots: list[Any] = list(ZipPath(ZipFile(BytesIO(contents))).iterdir())
        (metadata,) = (PathDistribution(root) for root in roots if root.suffix == ".dist-info")
    except (OSError, BadZipFile, ValueError) as error:
        raise UnavailableError(f"{name} cannot be read: {error}") from None
    modules = (root.name.partition(".")[0] for root in roots if root.suffix in ("", ".py", ".so"))
    package = Package(
        name=canonical(metadata.name),
        version=metadata.version,
        file_name=name,
        sha256=hashlib.sha256(contents).hexdigest(),
        imports=list(modules),
        depends=[],
        package_type="package",
    )
    return Wheel(package, contents, [Requirement(line) for line in metadata.requires or []])


class _Links(HTMLParser):
    """The files that an index's page offers to this Python, by PEP 503."""

    def __init__(self) -> None:
        super().__init__()
        self.wheels: dict[Version, str] = {}
        self.sources: dict[Version, str] = {}
        self.is_compiled = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        link = dict(attrs)
        href = link.get("href") or ""
        name = unquote(file_name(href))
        # Old releases have names and versions that today's rules refuse.
        with suppress(ValueError):
            pythons = SpecifierSet(link.get("data-requires-python") or "")
            if "data-yanked" in link or platform.python_version() not in pythons:
                return
            if not name.endswith(".whl"):
                self.sources[parse_sdist_filename(name)[1]] = href
                return
            _, version, _, tags = parse_wheel_filename(name)
            self.is_compiled |= not name.endswith("-any.whl")
            if not tags.isdisjoint(_TAGS):
                self.wheels[version] = href


@dataclass
class Resolver:
    """Takes the newest version that all the requirements so far allow. It does not backtrack."""

    #: Meets a requirement in some other way, and tells whether it has.
    provide: Callable[[Requirement], bool]
    index_url: str
    prereleases: bool | None = None
    dependencies: bool = True

    def resolve(self, wanted: Iterable[Requirement], given: Iterable[Wheel] = ()) -> list[Wheel]:
        chosen = {wheel.package["name"]: wheel for wheel in given}
        queue = [*map(Requirement, chosen), *(each for each in wanted if _applies(each, set()))]
        allowed: dict[str, SpecifierSet] = {}
        for requirement in queue:
            name = canonical(requirement.name)
            allowed[name] = allowed.get(name, SpecifierSet()) & requirement.specifier
            if name not in chosen and self.provide(requirement):
                continue
            wheel = chosen.get(name)
            if not (wheel and allowed[name].contains(wheel.package["version"], prereleases=True)):
                wheel = chosen[name] = self.newest(name, allowed[name])
            if self.dependencies:
                needs = [each for each in wheel.requires if _applies(each, requirement.extras)]
                wheel.package["depends"] += [canonical(each.name) for each in needs]
                queue += [each for each in needs if each not in queue]
        return list(chosen.values())

    def newest(self, name: str, allowed: SpecifierSet) -> Wheel:
        page = f"{self.index_url.rstrip('/')}/{name}/"
        links = _Links()
        links.feed(download(page).decode())
        files = links.wheels if links.is_compiled else links.sources | links.wheels
        version = max(allowed.filter(files, self.prereleases), default=None)
        if version is None:
            raise UnavailableError(
                f"{page} has no {name}{allowed} in pure Python or for WebAssembly. A package with "
                "compiled code works only with Sampan on your own machine"
            )
        address = urljoin(page, files[version])
        return read_wheel(address) if version in links.wheels else self._build(address)

    def _build(self, address: str) -> Wheel:
        install("setuptools", read_from_anywhere)
        with TemporaryDirectory() as folder:
            archive = Path(folder, file_name(address))
            archive.write_bytes(download(address))
            return read_wheel(str(build_wheel(archive)))


def _applies(requirement: Requirement, extras: set[str]) -> bool:
    marker = requirement.marker
    return marker is None or any(marker.evaluate({"extra": extra}) for extra in {"", *extras})
