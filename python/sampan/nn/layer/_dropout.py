"""Layers that drop elements at random in training."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer

if TYPE_CHECKING:
    from sampan._typing import Ints

__all__ = ["Dropout"]


class _Dropping(FunctionLayer):
    p: float

    def forward(self, input: Tensor) -> Tensor:
        return self._compute(input, training=self.training)


class Dropout(_Dropping, of=ops.dropout):
    def __init__(
        self,
        p: float = 0.5,
        inplace: bool = False,
        axis: Ints | None = None,
        mode: str = "upscale_in_train",
        name: str | None = None,
    ) -> None:
        super().__init__(name, p=p, axis=axis, mode=mode, inplace=inplace)

    def extra_repr(self) -> str:
        shown = self._arguments()
        inplace = shown.pop("inplace")
        return f"{self._listing(**shown)}, inplace={inplace}"
