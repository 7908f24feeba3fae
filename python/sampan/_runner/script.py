"""Runs a file as `__main__`, the way `python FILE` does."""

import os
import sys
from collections.abc import Coroutine
from functools import partial
from types import ModuleType
from typing import Any

from sampan import set_dialect
from sampan._cells.libraries import adapt_to_platform
from sampan._environment.aliases import install_aliases
from sampan._environment.tracebacks import format_error
from sampan._runner.ipynb import Notebook, read_notebook

_BAD_USAGE = 2
_INTERRUPTED = 130


def run_script(file: str, *arguments: str) -> int | Coroutine[Any, Any, int]:
    """Returns the program's exit status or, once a notebook's cell awaits, a coroutine for it."""
    path = os.path.abspath(file)
    ending = os.path.splitext(path)[1].lower()
    try:
        with open(path, "rb") as stream:
            if ending not in (".py", ".ipynb"):
                raise ValueError("its name must end in .py or .ipynb")
            contents = stream.read()
        notebook = read_notebook(contents) if ending == ".ipynb" else None
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"sampan: cannot run {file}: {reason}", file=sys.stderr)
        return _BAD_USAGE

    install_aliases()
    adapt_to_platform()
    sys.argv = [file, *arguments]
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = path
    if notebook is not None:
        from sampan._cells.run import begin

        return begin(_run_notebook(notebook, file, main))
    try:
        # Given bytes, compile() honours a byte-order mark and a coding line itself.
        exec(compile(contents, path, "exec"), vars(main))
    except SystemExit as request:
        return _exit_status(request.code)
    except BaseException as error:
        return _failed(error, format_error(error))
    return 0


async def _run_notebook(notebook: Notebook, file: str, main: ModuleType) -> int:
    from sampan._cells.failures import failure
    from sampan._cells.results import remember
    from sampan._cells.transcripts import plain_code
    from sampan._notebook.text_only import text_interpreter

    # 3 is the default, so this leaves `--paddle 2` its way. `--paddle 3` looks like no option.
    if notebook.dialect == 2:
        set_dialect(2)
    # The page sets this too, and so its lessons and its `load_boston` count on it.
    package = os.path.dirname(os.path.dirname(__file__))
    os.environ.setdefault("SAMPAN_DATA", os.path.join(package, "data"))
    interpreter = text_interpreter(main)
    for count, (position, pasted) in enumerate(notebook.cells, 1):
        filename = f"{file}, cell {position}"
        source, _, output = plain_code(pasted, shows_last=False)
        if output:
            lines = f"line{'s' * (len(output) > 1)} {', '.join(map(str, output))}"
            print(f"{filename}: took {lines} for pasted output, and not for code", file=sys.stderr)
        error = await interpreter.run(source, filename, partial(remember, count))
        if isinstance(error, SystemExit):
            return _exit_status(error.code)
        if error is not None:
            return _failed(error, failure(error, source, filename)["text"] + "\n")
    return 0


def _failed(error: BaseException, report: str) -> int:
    sys.stderr.write(report)
    return _INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1


def _exit_status(code: object) -> int:
    if code is None or isinstance(code, int):
        return (code or 0) & 0xFF
    print(code, file=sys.stderr)
    return 1
