"""The notebook's builtins where there is no page: each prints the text of its picture."""

import builtins
from collections.abc import Iterable, Iterator
from typing import SupportsFloat, TypeVar

from sampan._notebook.screen import BUILTINS

Item = TypeVar("Item")


def display(*values: object) -> None:
    for value in values:
        if value is not None:
            print(repr(value))


def plot(name: str, x: SupportsFloat, y: SupportsFloat) -> None:
    """A curve has no text, but a point that the page would refuse fails here too."""
    float(x), float(y)


def progress(iterable: Iterable[Item], label: str = "") -> Iterator[Item]:
    return iter(iterable)


def show_graph(tensor: object) -> None:
    from sampan._notebook.graph import subject

    subject(tensor)
    display(tensor)


def show_images(images: object, labels: Iterable[object] | None = None) -> None:
    from sampan._notebook.images import gallery

    print(gallery(images, labels)[0])


def draw_pad(function: object) -> None:
    from sampan._notebook.pad import caption

    print(caption(function))


def define_builtins() -> None:
    vars(builtins).update({name: globals()[name] for name in BUILTINS})
