"""The Python half of the browser notebook's kernel."""

import builtins
import json
import sys
from collections.abc import Callable
from io import FileIO, TextIOWrapper
from types import ModuleType
from typing import SupportsFloat

from sampan._runner.aliases import install_aliases
from sampan._runner.cells import failing_line, run_cell
from sampan._runner.tracebacks import format_error


def _unbuffered(descriptor: int) -> TextIOWrapper:
    """Lets a line show before its end is printed. The host does the batching."""
    file = FileIO(descriptor, "w", closefd=False)
    return TextIOWrapper(file, "utf-8", "backslashreplace", write_through=True)


class Session:
    """`add_point` draws one point of a curve, and returns its objection if it has one."""

    def __init__(self, add_point: Callable[[str, float, float], str | None]) -> None:
        def plot(name: str, x: SupportsFloat, y: SupportsFloat) -> None:
            """Adds the point (x, y) to the curve `name` in the running cell's chart."""
            if objection := add_point(str(name), float(x), float(y)):
                raise ValueError(objection)

        install_aliases()
        vars(builtins)["plot"] = plot
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)

    def run(self, source: str, filename: str) -> str:
        """Returns the cell's outcome as JSON, in the shape that the page expects."""
        try:
            value = run_cell(source, filename, vars(self._main))
            silent = value is None or source.rstrip().endswith(";")
            return json.dumps({} if silent else {"value": repr(value)})
        except BaseException as error:
            text, line = format_error(error).rstrip(), failing_line(error, filename)
            return json.dumps({"error": {"text": text, "line": line}})
