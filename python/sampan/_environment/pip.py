"""The `pip` of a cell. Natively it is the real one, which in Pyodide could start no processes."""

import argparse
import re
import subprocess
import sys
from importlib import invalidate_caches
from pathlib import Path
from typing import NoReturn

from sampan._environment.wheels import PROVIDED, UnavailableError, canonical, default_index


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UnavailableError(message)


def _parse_install(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("wanted", nargs="*")
    parser.add_argument("-r", "--requirement", action="append", default=[])
    parser.add_argument("-i", "--index-url", default=default_index())
    parser.add_argument("-f", "--find-links")
    parser.add_argument("-q", "--quiet", action="count")
    parser.add_argument("-U", "--upgrade", action="store_true")
    for flag in ("--pre", "--no-deps"):
        parser.add_argument(flag, action="store_true")
    # On WebAssembly there is one folder of packages and no cache, so these ask for what happens.
    parser.add_argument("--user", "--no-cache-dir", action="store_true")
    return parser.parse_known_intermixed_args(words)


def _is_provided(requirement: str) -> bool:
    name = re.match(r"[\w.-]*", requirement)
    return bool(name and PROVIDED.fullmatch(canonical(name[0])))


def pip(words: list[str]) -> None:
    """As in Jupyter, a failure is printed, and the cell goes on."""
    command = next((word for word in words if not word.startswith("-")), None)
    try:
        if command == "install":
            _install([word for word in words if word != command])
        elif sys.platform != "emscripten":
            _run_real_pip(words)
        elif command in ("list", "freeze", "show"):
            from sampan._environment.pyodide_pip import describe

            describe(command, words[words.index(command) + 1 :])
        else:
            raise UnavailableError("pip on WebAssembly has install, list, freeze and show")
    except UnavailableError as error:
        print(f"ERROR: {error}.", file=sys.stderr)


def _install(words: list[str]) -> None:
    options, unknown = _parse_install(words)
    provided = [each for each in options.wanted if _is_provided(each)]
    for each in provided:
        print(f"{each} was not installed: Sampan takes its place.", file=sys.stderr)
    wanted = [each for each in options.wanted if each not in provided]
    if provided and not wanted and not options.requirement:
        return
    if sys.platform != "emscripten":
        _run_real_pip(["install", *(word for word in words if word not in provided)])
    elif unknown or options.find_links:
        raise UnavailableError(f"pip on WebAssembly has no option {[*unknown, '--find-links'][0]}")
    else:
        from sampan._environment.pyodide_pip import install

        install(wanted + [line for path in options.requirement for line in _lines(path)], options)


def _lines(path: str) -> list[str]:
    try:
        text = Path(path).read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UnavailableError(f"cannot read {path} as UTF-8 text: {error}") from None
    return [line for raw in text.splitlines() if (line := re.sub(r"(^|\s)#.*", "", raw).strip())]


def _run_real_pip(words: list[str]) -> None:
    sys.stdout.flush()
    subprocess.run([sys.executable, "-m", "pip", *words], check=False)
    invalidate_caches()
