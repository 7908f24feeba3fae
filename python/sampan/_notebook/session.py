"""What the worker calls. Each answer is JSON, in a shape that web/src/kernel/protocol.ts gives."""

import builtins
import json
import os
import sys
import warnings
from collections.abc import Callable, Coroutine
from io import FileIO, TextIOWrapper
from types import ModuleType
from typing import Any

from sampan._cells.libraries import INLINE_BACKEND, adapt_to_platform
from sampan._cells.results import forget_large, remember
from sampan._cells.run import begin, plain_cell
from sampan._environment.aliases import install_aliases
from sampan._generated import ops
from sampan._notebook.screen import BUILTINS, AddPoint, Clear, Screen, Show, strict_json
from sampan._notebook.variables import is_instance, live_tensors
from sampan._tensor import Tensor


def _unbuffered(descriptor: int) -> TextIOWrapper:
    """Lets a line show before its end is printed. The host does the batching."""
    file = FileIO(descriptor, "w", closefd=False)
    return TextIOWrapper(file, "utf-8", "backslashreplace", write_through=True)


class Session:
    """`add_point` draws one point of a curve, and returns its objection if it has one.

    `clear` empties the cell's output, at once or with the next output.
    """

    def __init__(self, add_point: AddPoint, show: Show, clear: Clear) -> None:
        install_aliases()
        adapt_to_platform()
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        self._variables = vars(self._main)
        self._screen = Screen(self._main, add_point, show, clear)
        vars(builtins).update({name: getattr(self._screen, name) for name in BUILTINS})
        # Python's own would close the standard streams first.
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        os.environ["MPLBACKEND"] = INLINE_BACKEND
        # Its default here would put its list of fonts among the user's files.
        os.environ.setdefault("MPLCONFIGDIR", os.path.expanduser("~/.cache/matplotlib"))
        # `figure.show()` says this, though the figure does show when the cell ends.
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)

    def run(
        self, source: str, count: int, check: str | None = None, *names: str
    ) -> str | Coroutine[Any, Any, str]:
        """The outcome, or a coroutine for it if the cell awaits."""
        return begin(self._run(source, count, check, names))

    async def _run(self, source: str, count: int, check: str | None, names: tuple[str, ...]) -> str:
        filename, interpreter = f"Cell [{count}]", self._screen.interpreter
        outcome: dict[str, object] = {}

        def show(value: object) -> None:
            if value is ... and check is not None:
                return
            remember(count, value)
            display = self._screen.formatted(value)
            if bundle := display.pop("bundle"):
                outcome.update(display, value=bundle)
            # An open figure would show again when the cell ends.
            if is_instance(value, "matplotlib.figure", "Figure"):
                sys.modules["matplotlib._pylab_helpers"].Gcf.destroy_fig(value)

        # An exercise has to make `names` itself, so it does not see what they held before.
        hidden = {name: self._variables.pop(name) for name in names if name in self._variables}
        try:
            self._screen.windows.make_room()
            with self._screen.recorder.recording():
                if (error := await interpreter.run(source, filename, show)) is not None:
                    raise error
            if check is not None:
                from sampan._notebook.exercises import first_mistake

                outcome["mistake"] = first_mistake(check, self._variables)
        except BaseException as error:
            from sampan._cells.failures import failure

            outcome = {"error": failure(error, source, filename)}
        forget_large(count)
        self._variables.update(hidden | self._variables)
        return strict_json(outcome)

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
        return strict_json(self._screen.formatted(own)["bundle"])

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
