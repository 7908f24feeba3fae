"""The padding layers: `Pad1D` to `Pad3D`, and each of those with its mode settled."""

from typing import Any, ClassVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer

__all__ = ["Pad1D", "Pad2D", "Pad3D"]


class _Pad(FunctionLayer):
    _rank: ClassVar[int]

    def __init__(
        self,
        padding: Any,
        mode: str = "constant",
        value: float = 0.0,
        data_format: str | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(
            name,
            padding=[padding] * 2 * self._rank if isinstance(padding, int) else padding,
            mode=mode,
            value=value,
            data_format=data_format or ("NCL", "NCHW", "NCDHW")[self._rank - 1],
        )

    def forward(self, x: Tensor) -> Tensor:
        return ops.pad(x, *self._settings().values())


class Pad1D(_Pad):
    """Pads signals by [left, right]."""

    _rank = 1


class Pad2D(_Pad):
    """Pads images by [left, right, top, bottom]."""

    _rank = 2


class Pad3D(_Pad):
    """Pads volumes by [left, right, top, bottom, front, back]."""

    _rank = 3


def _define(prefix: str, mode: str, base: type[_Pad]) -> None:
    def with_value(
        self: _Pad, padding: Any, value: float, data_format: Any = None, name: Any = None
    ) -> None:
        base.__init__(self, padding, mode, value, data_format, name)

    def without_value(self: _Pad, padding: Any, data_format: Any = None, name: Any = None) -> None:
        with_value(self, padding, 0.0, data_format, name)

    name = prefix + base.__name__
    members = {
        "__init__": with_value if prefix == "Constant" else without_value,
        "__doc__": f"`{base.__name__}` in the mode {mode}.",
        "__module__": __name__,
    }
    spellings = dict.fromkeys((name, f"{name[:-1]}d"), type(name, (base,), members))
    globals().update(spellings)
    __all__.extend(spellings)


for _base in (Pad1D, Pad2D, Pad3D):
    _define("Zero", "constant", _base)
    _define("Constant", "constant", _base)
    _define("Reflection", "reflect", _base)
    _define("Replication", "replicate", _base)
    _define("Circular", "circular", _base)
