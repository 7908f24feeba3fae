"""The notebook's builtins where there is no page: each prints the text of its picture."""

import builtins
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any, SupportsFloat, TypeVar

from sampan._cells.lazy_ipython import Bundle
from sampan._cells.run import Interpreter
from sampan._notebook.screen import BUILTINS

Item = TypeVar("Item")


class _Printer:
    """Nothing that is printed can be cleared or changed, so an update prints again."""

    def publish(
        self, bundle: Bundle, metadata: Bundle, display_id: str | None, is_update: bool
    ) -> None:
        for media in ("text/markdown", "text/latex", "text/plain"):
            if media in bundle:
                print(bundle[media])
                return

    def clear(self, wait: bool) -> None:
        pass

    def pictures(self, value: object) -> Bundle:
        return {}


def plot(name: str, x: SupportsFloat, y: SupportsFloat) -> None:
    """A curve has no text, but a point that the page would refuse fails here too."""
    float(x), float(y)


def progress(iterable: Iterable[Item], label: str = "") -> Iterator[Item]:
    return iter(iterable)


def show_graph(tensor: object) -> None:
    from sampan._notebook.graph import subject

    subject(tensor)
    print(repr(tensor))


def show_images(images: object, labels: Iterable[object] | None = None) -> None:
    from sampan._notebook.images import gallery

    print(gallery(images, labels)[0])


def draw_pad(function: object) -> None:
    from sampan._notebook.pad import caption

    print(caption(function))


def text_interpreter(main: ModuleType) -> Interpreter:
    """Also defines the builtins."""
    interpreter = Interpreter(main, _Printer())

    def display(*values: object, **options: Any) -> Any:
        shown = [value for value in values if value is not None]
        if options or interpreter.ipython.shell:
            return interpreter.ipython.display(*shown, **options)
        for value in shown:
            print(repr(value))
        return None

    functions = globals() | {"display": display}
    vars(builtins).update({name: functions[name] for name in BUILTINS})
    return interpreter
