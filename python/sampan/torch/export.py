"""How `dynamic_shapes` describes the axes of a model's inputs."""

from typing import ClassVar

__all__ = ["Dim", "dims"]


class Dim:
    """An open axis. ONNX has no place for `min` and `max`: the file takes any size."""

    #: An open axis that has no name.
    DYNAMIC: ClassVar["Dim"]
    #: The same, unless the model runs only at the size of the example.
    AUTO: ClassVar["Dim"]
    STATIC: ClassVar[None] = None

    def __init__(self, name: str, *, min: int | None = None, max: int | None = None) -> None:
        self.__name__, self.min, self.max = name, min, max


Dim.DYNAMIC, Dim.AUTO = Dim(""), Dim("")


def dims(*names: str, min: int | None = None, max: int | None = None) -> tuple[Dim, ...]:
    return tuple(Dim(name, min=min, max=max) for name in names)
