"""Layers that pad the last one, two or three axes."""

from typing import Any, ClassVar

from sampan.torch.nn import functional as F
from sampan.torch.nn.functional._arguments import Ints
from sampan.torch.nn.modules._function import listing, per_axis
from sampan.torch.nn.modules.module import Module

__all__ = [
    "CircularPad1d", "CircularPad2d", "CircularPad3d", "ConstantPad1d", "ConstantPad2d",
    "ConstantPad3d", "ReflectionPad1d", "ReflectionPad2d", "ReflectionPad3d", "ReplicationPad1d",
    "ReplicationPad2d", "ReplicationPad3d", "ZeroPad1d", "ZeroPad2d", "ZeroPad3d",
]  # fmt: skip


class _Pad(Module):
    _mode: ClassVar[str]
    _rank: ClassVar[int]
    value = 0.0

    def __init__(self, padding: Ints) -> None:
        super().__init__()
        self.padding = per_axis(padding, 2 * self._rank)

    def forward(self, input: Any) -> Any:
        return F.pad(input, self.padding, self._mode, self.value)

    def extra_repr(self) -> str:
        return str(self.padding)


class _ConstantPad(_Pad):
    def __init__(self, padding: Ints, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def extra_repr(self) -> str:
        return listing(self, "padding value")


def _by_rank(word: str, mode: str, base: type[_Pad] = _Pad) -> list[type[Any]]:
    about = (
        f"`pad` in the mode {mode}. `padding` is one amount, or two for each axis from the last."
    )
    members = {"_mode": mode, "__doc__": about, "__module__": __name__}
    return [type(f"{word}Pad{rank}d", (base,), members | {"_rank": rank}) for rank in (1, 2, 3)]


CircularPad1d, CircularPad2d, CircularPad3d = _by_rank("Circular", "circular")
ConstantPad1d, ConstantPad2d, ConstantPad3d = _by_rank("Constant", "constant", _ConstantPad)
ReflectionPad1d, ReflectionPad2d, ReflectionPad3d = _by_rank("Reflection", "reflect")
ReplicationPad1d, ReplicationPad2d, ReplicationPad3d = _by_rank("Replication", "replicate")
ZeroPad1d, ZeroPad2d, ZeroPad3d = _by_rank("Zero", "constant")
