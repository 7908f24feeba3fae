"""Layers that merge or split axes."""

from collections.abc import Sequence
from typing import Any

from sampan.torch.nn.modules._function import listing
from sampan.torch.nn.modules.module import Module

__all__ = ["Flatten", "Unflatten"]


class Flatten(Module):
    """Merges the axes from `start_dim` to `end_dim`: by default, all but the batch."""

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Any) -> Any:
        return input.flatten(self.start_dim, self.end_dim)

    def extra_repr(self) -> str:
        return listing(self, "start_dim end_dim")


class Unflatten(Module):
    """Splits the axis `dim` into several."""

    def __init__(self, dim: int, unflattened_size: Sequence[int]) -> None:
        super().__init__()
        is_list = isinstance(unflattened_size, (tuple, list))
        if not is_list or not all(isinstance(n, int) for n in (dim, *unflattened_size)):
            got = f"{dim!r} and {unflattened_size!r}"
            raise TypeError(f"Unflatten: give an int and a tuple of ints, got {got}")
        self.dim, self.unflattened_size = dim, unflattened_size

    def forward(self, input: Any) -> Any:
        return input.unflatten(self.dim, self.unflattened_size)

    def extra_repr(self) -> str:
        return listing(self, "dim unflattened_size")
