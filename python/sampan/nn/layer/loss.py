"""Layers that measure how far a prediction is from its label."""

from typing import Any

from sampan._calling import paddle_style
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer

__all__ = [
    "BCELoss",
    "BCEWithLogitsLoss",
    "CTCLoss",
    "CrossEntropyLoss",
    "GaussianNLLLoss",
    "KLDivLoss",
    "L1Loss",
    "MSELoss",
    "MultiLabelSoftMarginLoss",
    "NLLLoss",
    "PoissonNLLLoss",
    "SmoothL1Loss",
    "SoftMarginLoss",
]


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


class L1Loss(_LabelLoss, of=ops.l1_loss):
    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction, name)


class SmoothL1Loss(_LabelLoss, of=ops.smooth_l1_loss):
    def __init__(
        self,
        reduction: str = "mean",
        delta: float = 1.0,
        is_huber: bool = True,
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, delta=delta, is_huber=is_huber)


class BCELoss(_LabelLoss, of=ops.binary_cross_entropy):
    def __init__(
        self, weight: Tensor | None = None, reduction: str = "mean", name: str | None = None
    ) -> None:
        super().__init__(reduction, name, weight=weight)


class BCEWithLogitsLoss(_Loss, of=ops.binary_cross_entropy_with_logits):
    def __init__(
        self,
        weight: Tensor | None = None,
        reduction: str = "mean",
        pos_weight: Tensor | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, weight=weight, pos_weight=pos_weight)

    def forward(self, logit: Tensor, label: Tensor) -> Tensor:
        return self._compute(logit, label)


class KLDivLoss(_LabelLoss, of=ops.kl_div):
    _reductions = ("batchmean", "mean", "sum", "none")

    def __init__(self, reduction: str = "mean", log_target: bool = False) -> None:
        super().__init__(reduction, log_target=log_target)


class PoissonNLLLoss(_LabelLoss, of=ops.poisson_nll_loss):
    _prefix = "_"

    def __init__(
        self,
        log_input: bool = True,
        full: bool = False,
        epsilon: float = 1e-8,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, log_input=log_input, full=full, epsilon=epsilon)


class GaussianNLLLoss(_Loss, of=ops.gaussian_nll_loss):
    def __init__(
        self,
        full: bool = False,
        epsilon: float = 1e-6,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, full=full, epsilon=epsilon)

    def forward(self, input: Tensor, label: Tensor, variance: Tensor) -> Tensor:
        return self._compute(input, label, variance)


class SoftMarginLoss(_LabelLoss, of=ops.soft_margin_loss):
    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction, name)


class MultiLabelSoftMarginLoss(_LabelLoss, of=ops.multi_label_soft_margin_loss):
    def __init__(
        self, weight: Tensor | None = None, reduction: str = "mean", name: str | None = None
    ) -> None:
        super().__init__(reduction, name, weight=weight)


class CTCLoss(_Loss, of=ops.ctc_loss):
    def __init__(
        self, blank: int = 0, reduction: str = "mean", zero_infinity: bool = False
    ) -> None:
        super().__init__(reduction, blank=blank, zero_infinity=zero_infinity)

    def forward(
        self,
        log_probs: Tensor,
        labels: Tensor,
        input_lengths: Tensor,
        label_lengths: Tensor,
        norm_by_times: bool = False,
    ) -> Tensor:
        return self._compute(
            log_probs, labels, input_lengths, label_lengths, norm_by_times=norm_by_times
        )
