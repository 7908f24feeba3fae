"""Layers that measure how far a prediction is from its label."""

from typing import Any

from sampan._calling import paddle_style
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer

__all__ = ["CrossEntropyLoss", "MSELoss", "NLLLoss"]


class _Loss(FunctionLayer):
    _reductions: tuple[str, ...] = ("mean", "sum", "none")

    def __init__(self, reduction: str, name: str | None = None, **arguments: Any) -> None:
        if reduction not in self._reductions:
            raise ValueError(
                f"{type(self).__name__}: reduction must be one of {self._reductions}, "
                f"got {reduction!r}"
            )
        super().__init__(name, reduction=reduction, **arguments)

    def extra_repr(self) -> str:
        return ""


class _LabelLoss(_Loss):
    @paddle_style()
    def forward(self, input: Tensor, label: Tensor) -> Tensor:
        return self._compute(input, label)


class MSELoss(_LabelLoss, of=ops.mse_loss):
    def __init__(self, reduction: str = "mean") -> None:
        super().__init__(reduction)


class CrossEntropyLoss(_LabelLoss, of=ops.cross_entropy):
    def __init__(
        self,
        weight: Tensor | None = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        soft_label: bool = False,
        axis: int = -1,
        use_softmax: bool = True,
        label_smoothing: float = 0.0,
        name: str | None = None,
    ) -> None:
        super().__init__(
            reduction,
            name,
            weight=weight,
            ignore_index=ignore_index,
            soft_label=soft_label,
            axis=axis,
            use_softmax=use_softmax,
            label_smoothing=label_smoothing,
        )


class NLLLoss(_LabelLoss, of=ops.nll_loss):
    _prefix = "_"

    def __init__(
        self,
        weight: Tensor | None = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, weight=weight, ignore_index=ignore_index)
