"""`pip install` and `pip list` in Pyodide, and the same choice of wheels for `sampan site`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from sampan._environment import wheels
from sampan._environment.pypi import Resolver, read_from_anywhere, read_wheel
from sampan._environment.wheels import (
    PROVIDED,
    Package,
    UnavailableError,
    canonical,
    catalog,
    installed,
)


def _requirement(text: str) -> Requirement:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        requirement = None
    if requirement is None or requirement.url:
        raise UnavailableError(f"{text!r} is neither a requirement, such as tqdm>=4, nor a wheel")
    return requirement


def _from_catalog(requirement: Requirement) -> Package | None:
    """A compiled package exists in one version, which has to do for any that is asked for."""
    package = catalog().get(canonical(requirement.name))
    if package is None or requirement.specifier.contains(package["version"], prereleases=True):
        return package
    if not wheels.is_compiled(package):
        return None
    _warn(requirement, f"WebAssembly has only {package['version']}, which is used")
    return package


def _warn(requirement: Requirement, obstacle: str) -> None:
    print(f"WARNING: {requirement} is wanted, but {obstacle}.", file=sys.stderr)


def install(wanted: list[str], options: Namespace) -> None:
    requirements = [_requirement(each) for each in wanted if not each.endswith(".whl")]
    if not wanted:
        raise UnavailableError("pip install needs the name of a package")
    before = set(installed)

    def provide(requirement: Requirement) -> bool:
        name = canonical(requirement.name)
        if name in installed:
            if not requirement.specifier.contains(installed[name], prereleases=True):
                _warn(requirement, f"{installed[name]} is in use until a restart")
            return True
        if PROVIDED.fullmatch(name):
            return True
        package = _from_catalog(requirement)
        wants_newest = options.upgrade and requirement in requirements
        if package is None or (wants_newest and not wheels.is_compiled(package)):
            return False
        wheels.install(name, read_from_anywhere)
        return True

    resolver = Resolver(provide, options.index_url, options.pre or None, not options.no_deps)
    given = [read_wheel(each) for each in wanted if each.endswith(".whl")]
    for wheel in resolver.resolve(requirements, given):
        wheels.unpack(wheel.package, wheel.contents)
    if not options.quiet:
        new = [f"{name}-{version}" for name, version in installed.items() if name not in before]
        print(f"Successfully installed {' '.join(sorted(new))}" if new else "Already installed.")


def describe(command: str, names: list[str]) -> None:
    versions = {name: package["version"] for name, package in catalog().items()} | installed
    if any(name.startswith("-") for name in names) or bool(names) != (command == "show"):
        raise UnavailableError("pip on WebAssembly takes `list`, `freeze` or `show NAME…`")
    for name in map(canonical, names):
        if PROVIDED.fullmatch(name):
            print(f"Name: {name}\nSummary: Sampan takes its place.")
        elif name in versions:
            state = "installed" if name in installed else "loaded on first import"
            print(f"Name: {name}\nVersion: {versions[name]}\nState: {state}")
        else:
            print(f"WARNING: Package(s) not found: {name}", file=sys.stderr)
    if not names:
        line = "{}=={}" if command == "freeze" else "{:24} {}"
        print(*(line.format(*each) for each in sorted(installed.items())), sep="\n")


def download_for_site(wanted: list[str], folder: str) -> str:
    """Saves the wheels that the catalog lacks. Answers in JSON, for cli/src/site-packages.ts."""
    locked: list[str] = []

    def provide(requirement: Requirement) -> bool:
        if package := _from_catalog(requirement):
            locked.append(package["name"])
        return bool(package or PROVIDED.fullmatch(canonical(requirement.name)))

    try:
        found = Resolver(provide, wheels.default_index()).resolve(map(_requirement, wanted))
    except UnavailableError as error:
        return json.dumps({"problem": str(error)})
    for package, contents, _ in found:
        package["depends"] = [name for name in package["depends"] if not PROVIDED.fullmatch(name)]
        Path(folder, package["file_name"]).write_bytes(contents)
    return json.dumps({"locked": locked, "added": [wheel.package for wheel in found]})
