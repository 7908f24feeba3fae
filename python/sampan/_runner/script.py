"""Runs a file as `__main__`, the way `python FILE` does."""

import os
import sys
from types import ModuleType

from sampan._runner.aliases import install_aliases
from sampan._runner.cells import run_cell
from sampan._runner.ipynb import code_cells
from sampan._runner.tracebacks import format_error

_BAD_USAGE = 2
_INTERRUPTED = 130


def run_script(file: str, *arguments: str) -> int:
    """Returns the program's exit status."""
    path = os.path.abspath(file)
    try:
        with open(path, "rb") as stream:
            contents = stream.read()
        cells = code_cells(contents) if path.endswith(".ipynb") else None
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"sampan: cannot run {file}: {reason}", file=sys.stderr)
        return _BAD_USAGE

    install_aliases()
    sys.argv = [file, *arguments]
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = path
    try:
        if cells is None:
            # Given bytes, compile() honours a byte-order mark and a coding line itself.
            exec(compile(contents, path, "exec"), vars(main))
        else:
            for position, source in cells:
                run_cell(source, f"{file}, cell {position}", vars(main))
    except SystemExit as request:
        return _exit_status(request.code)
    except BaseException as error:
        sys.stderr.write(format_error(error))
        return _INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
    return 0


def _exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 0xFF
    print(code, file=sys.stderr)
    return 1
