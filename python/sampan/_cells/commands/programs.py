"""The commands that stand for programs: python, pip, conda and nvidia-smi."""

import os
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from types import ModuleType

from sampan._cells.commands.registry import COMMANDS, UsageError
from sampan._environment.pip import pip
from sampan._environment.tracebacks import format_error


def conda(words: list[str]) -> None:
    if "install" not in words:
        raise UsageError("conda: Sampan has no conda. %pip installs packages")
    print(
        "Nothing was installed. Paddle is already here, and %pip installs other packages.",
        file=sys.stderr,
    )


def nvidia_smi(_words: list[str]) -> None:
    raise OSError("there is no NVIDIA driver on WebAssembly. Sampan reaches a GPU through WebGPU")


def _take_modules(folder: str) -> dict[str, ModuleType]:
    """Removes the user's own modules, so that a program reads them as they are now."""

    def is_own(module: object) -> bool:
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        return file.startswith(folder + os.sep) and "site-packages" not in file

    names = [name for name, module in sys.modules.items() if name != "__main__" and is_own(module)]
    return {name: sys.modules.pop(name) for name in names}


@contextmanager
def _as_new_process(argv: list[str], folder: str) -> Iterator[None]:
    earlier = sys.argv, sys.path[:], os.getcwd()
    modules = _take_modules(folder)
    sys.argv, sys.path[:0] = argv, [folder]
    invalidate_caches()
    try:
        yield
    finally:
        _take_modules(folder)
        sys.modules.update(modules)
        sys.argv, sys.path[:], cwd = earlier
        os.chdir(cwd)


def _run_program(first: str, rest: list[str]) -> None:
    if first == "-c":
        with _as_new_process([first, *rest[1:]], os.getcwd()):
            exec(compile(rest[0], "<string>", "exec"), {"__name__": "__main__"})
    elif first == "-m":
        with _as_new_process(rest, os.getcwd()):
            runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
    else:
        with _as_new_process([first, *rest], os.path.dirname(os.path.abspath(first))):
            runpy.run_path(first, run_name="__main__")


def python(words: list[str]) -> int | None:
    """There are no processes, so the program runs in this interpreter, with globals of its own."""
    first, *rest = (words[1:] if words[:1] == ["-u"] else words) or [""]
    if first in ("-V", "--version"):
        print("Python", sys.version.split()[0])
        return 0
    if first == "-m" and rest[:1] == ["pip"]:
        return COMMANDS["pip"](rest[1:])
    if not (first in ("-c", "-m") and rest):
        if first[:1] in ("", "-"):
            raise UsageError(f"python: Sampan takes a file, -c CODE, -m NAME or -V, got `{first}`")
        os.stat(first)
    try:
        _run_program(first, rest)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return request.code
        print(request.code, file=sys.stderr)
        return 1
    except Exception as error:
        sys.stderr.write(format_error(error))
        return 1
    return 0


COMMANDS.update({"pip": pip, "conda": conda, "python": python, "nvidia-smi": nvidia_smi})
