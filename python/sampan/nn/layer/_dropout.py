"""Layers that drop elements at random in training."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer

if TYPE_CHECKING:
    from sampan._tensor.typing import Ints

__all__ = ["AlphaDropout", "Dropout", "Dropout2D", "Dropout3D", "FeatureAlphaDropout"]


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


class Dropout2D(_Dropping, of=ops.dropout2d):
    def __init__(self, p: float = 0.5, data_format: str = "NCHW", name: str | None = None) -> None:
        super().__init__(name, p=p, data_format=data_format)


class Dropout3D(_Dropping, of=ops.dropout3d):
    def __init__(self, p: float = 0.5, data_format: str = "NCDHW", name: str | None = None) -> None:
        super().__init__(name, p=p, data_format=data_format)


class AlphaDropout(_Dropping, of=ops.alpha_dropout):
    def __init__(self, p: float = 0.5, name: str | None = None) -> None:
        super().__init__(name, p=p)


class FeatureAlphaDropout(_Dropping, of=ops.feature_alpha_dropout):
    def __init__(self, p: float = 0.5, name: str | None = None) -> None:
        super().__init__(name, p=p)
