"""What the worker calls. Each answer is JSON, in a shape that web/src/kernel/protocol.ts gives."""

import builtins
import json
import os
import sys
from collections.abc import Callable
from io import FileIO, TextIOWrapper
from types import ModuleType
from typing import Any

from sampan._cells.run import plain_cell, run_cell
from sampan._environment.aliases import install_aliases
from sampan._generated import ops
from sampan._notebook.screen import BUILTINS, AddPoint, Screen, Show, strict_json
from sampan._notebook.variables import live_tensors
from sampan._tensor import Tensor

_FIGURES = "sampan._notebook.figures"


def _unbuffered(descriptor: int) -> TextIOWrapper:
    """Lets a line show before its end is printed. The host does the batching."""
    file = FileIO(descriptor, "w", closefd=False)
    return TextIOWrapper(file, "utf-8", "backslashreplace", write_through=True)


class Session:
    """`add_point` draws one point of a curve, and returns its objection if it has one.

    `show` takes a bundle, and the key by which it replaces an earlier one of the same cell.
    """

    def __init__(self, add_point: AddPoint, show: Show) -> None:
        install_aliases()
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        self._variables = vars(self._main)
        self._screen = Screen(self._variables, add_point, show)
        vars(builtins).update({name: getattr(self._screen, name) for name in BUILTINS})
        # Python's own would close the standard streams first.
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        os.environ["MPLBACKEND"] = f"module://{_FIGURES}"
        sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)

    def run(self, source: str, filename: str, check: str | None = None, *names: str) -> str:
        """An exercise has to make `names` itself, so it does not see what they held before."""
        hidden = {name: self._variables.pop(name) for name in names if name in self._variables}
        try:
            outcome = self._outcome(source, filename, is_exercise=check is not None)
            if check is not None:
                from sampan._notebook.exercises import first_mistake

                outcome["mistake"] = first_mistake(check, self._variables)
        except BaseException as error:
            from sampan._cells.failures import failure

            outcome = {"error": failure(error, source, filename)}
        self._variables.update(hidden | self._variables)
        return strict_json(outcome)

    def _outcome(self, source: str, filename: str, is_exercise: bool) -> dict[str, object]:
        self._screen.windows.make_room()
        try:
            with self._screen.recorder.recording():
                value = run_cell(source, filename, self._variables)
            is_blank = value is None or (is_exercise and value is ...)
            return {} if is_blank else {"value": self._screen.bundle(value)}
        finally:
            if figures := sys.modules.get(_FIGURES):
                figures.show_open(self._screen.display)

    def ask(self, question: str, args_json: str) -> str:
        answer: Callable[..., object]
        arguments: list[Any] = json.loads(args_json)
        match question:
            case "complete":
                from sampan._notebook.completion import complete as answer

                arguments.append(self._variables)
            case "signature":
                from sampan._notebook.signatures import signature_help as answer

                arguments.append(self._variables)
            case "tensors":
                answer, arguments = live_tensors, [self._variables]
            case "window":
                answer = self._screen.windows.window
            case "guess":
                from sampan._notebook.pad import guess as answer

                arguments.append(self._screen.pads)
            case "plain":
                answer = plain_cell
            case "transcribed":
                from sampan._cells.transcripts import transcribed as answer
            case "slip":
                from sampan._cells.punctuation import slip_in_javascript as answer
            case _:
                raise ValueError(f"ask: there is no question {question!r}")
        return strict_json(answer(*arguments))

    def describe(self, handle: float) -> str:
        """The bundle of a tensor that JavaScript owns."""
        borrowed = object.__new__(Tensor)
        try:
            borrowed._handle = handle
            own = ops.astype(borrowed, borrowed.dtype)
        finally:
            borrowed._handle = 0
        return strict_json(self._screen.bundle(own))

    def compare(
        self,
        subject: str,
        got_json: str,
        wanted_json: str,
        got_dtype: str | None = None,
        wanted_dtype: str | None = None,
    ) -> str:
        """`expect`, for a value from JavaScript."""
        from sampan._notebook.exercises import mistake_in_json

        return strict_json(mistake_in_json(subject, got_json, wanted_json, got_dtype, wanted_dtype))
