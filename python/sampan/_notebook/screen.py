"""What cells can show, and the builtins through which they do."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any, SupportsFloat, TypeVar

from sampan._cells.lazy_ipython import Bundle
from sampan._cells.run import Interpreter
from sampan._notebook.bundles import PICTURE, bundle_of, for_json
from sampan._notebook.grids import WHOLE, Windows, grid_of
from sampan._notebook.recorder import Recorder
from sampan._notebook.variables import is_instance, tensor_in, tensor_names
from sampan._tensor import Tensor

Item = TypeVar("Item")
AddPoint = Callable[[str, float, float], str | None]
#: Takes the JSON of a display, and whether it only updates those with its id.
Show = Callable[[str, bool], object]
Clear = Callable[[bool], object]

BUILTINS = ("display", "draw_pad", "plot", "progress", "show_graph", "show_images")
_MAX_SIDE_BY_SIDE = 6
_MAX_PADS = 16


def strict_json(value: object) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


class Screen:
    def __init__(self, main: ModuleType, add_point: AddPoint, show: Show, clear: Clear) -> None:
        self._variables = vars(main)
        self._add_point, self._show, self._clear = add_point, show, clear
        self.recorder, self.windows = Recorder(), Windows()
        self.pads: dict[str, Callable[[Tensor], object]] = {}
        self.interpreter = Interpreter(main, self)

    def _needs_ipython(self, value: object) -> bool:
        if is_instance(value, "matplotlib.figure", "Figure"):
            # This starts IPython and gives it its formatters, where pyplot has not yet.
            import_module("matplotlib_inline.backend_inline")
        has_started = self.interpreter.ipython.shell is not None
        return has_started or hasattr(type(value), "_ipython_display_")

    def formatted(self, value: object) -> Bundle:
        """The fields of a value's display."""
        with self.recorder.paused():
            if self._needs_ipython(value):
                shell = self.interpreter.ipython.get_ipython()
                return for_json(*shell.display_formatter.format(value))
            bundle, metadata = bundle_of(value)
            return for_json(bundle | self.pictures(value), metadata)

    def pictures(self, value: Any) -> Bundle:
        is_several = isinstance(value, (list, tuple)) and 0 < len(value) <= _MAX_SIDE_BY_SIDE
        items = value if is_several else [value]
        # Where there can be no picture, the text stands alone.
        with self.recorder.paused(), suppress(Exception):
            tensors = [x for x in map(tensor_in, items) if x is not None]
            if len(tensors) == len(items):
                pictures = [self._picture(tensor) for tensor in tensors]
                return {PICTURE: pictures if is_several else pictures[0]}
        return {}

    def publish(
        self, bundle: Bundle, metadata: Bundle, display_id: str | None, is_update: bool
    ) -> None:
        display = for_json(bundle, metadata) | ({"id": display_id} if display_id else {})
        self._show(strict_json(display), is_update)

    def clear(self, wait: bool) -> None:
        self._clear(wait)

    def _picture(self, tensor: Tensor) -> dict[str, object]:
        grid = grid_of(tensor)
        picture: dict[str, object] = {"kind": "tensor", "grid": grid, "ops": [], "inputs": []}
        if tensor.size > WHOLE:
            grid["source"] = self.windows.hold(tensor)
        elif step := self.recorder.origin(tensor):
            from sampan._notebook.provenance import provenance

            with suppress(Exception):
                picture |= provenance(step, tensor_names(self._variables))
        return picture

    def _send(self, text: str, picture: Mapping[str, object], key: str | None = None) -> None:
        display = {"bundle": {"text/plain": text, PICTURE: picture}}
        self._show(strict_json(display | ({"key": key} if key else {})), False)

    def display(self, *values: object, **options: Any) -> Any:
        """Shows each value as if it were a cell's last expression. The options are IPython's."""
        with self.recorder.paused():
            if options:
                return self.interpreter.ipython.display(*values, **options)
            for value in values:
                if value is not None and self._needs_ipython(value):
                    self.interpreter.ipython.display(value)
                elif value is not None:
                    self._show(strict_json(self.formatted(value)), False)
        return None

    def plot(self, name: str, x: SupportsFloat, y: SupportsFloat) -> None:
        """Adds the point (x, y) to the curve `name` in the running cell's chart."""
        if objection := self._add_point(str(name), float(x), float(y)):
            raise ValueError(objection)

    def progress(self, iterable: Iterable[Item], label: str = "") -> Iterator[Item]:
        """Yields the items, under a bar that shows how many are done."""
        from sampan._notebook.progress import counted

        return counted(iterable, str(label)[:200], self._send)

    def show_graph(self, tensor: object) -> None:
        """Draws the ops that led to a tensor, with their values and, after backward, gradients."""
        from sampan._notebook.graph import graph_of, subject

        with self.recorder.paused():
            step = self.recorder.step_of(subject(tensor))
            self._send(repr(tensor), graph_of(step, tensor_names(self._variables)))

    def show_images(self, images: object, labels: Iterable[object] | None = None) -> None:
        """Draws images of shape [H, W], [N, H, W], [N, C, H, W] or [N, H, W, C], with labels."""
        from sampan._notebook.images import gallery

        with self.recorder.paused():
            self._send(*gallery(images, labels))

    def draw_pad(self, function: Callable[[Tensor], object]) -> None:
        """Shows a pad to draw a digit on. `function` maps a [28, 28] tensor to 10 probabilities."""
        from sampan._notebook.pad import caption

        text, source = caption(function), os.urandom(8).hex()
        self.pads[source] = function
        if len(self.pads) > _MAX_PADS:
            del self.pads[next(iter(self.pads))]
        self._send(text, {"kind": "pad", "source": source})
