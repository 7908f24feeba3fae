"""Layers that measure how far a prediction is from its label."""

from collections.abc import Callable
from typing import Any

from sampan._bridge.calling import paddle_style
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer

__all__ = [
    "BCELoss",
    "BCEWithLogitsLoss",
    "CTCLoss",
    "CosineEmbeddingLoss",
    "CrossEntropyLoss",
    "GaussianNLLLoss",
    "HingeEmbeddingLoss",
    "KLDivLoss",
    "L1Loss",
    "MSELoss",
    "MarginRankingLoss",
    "MultiLabelMarginLoss",
    "MultiLabelSoftMarginLoss",
    "MultiMarginLoss",
    "NLLLoss",
    "PoissonNLLLoss",
    "RNNTLoss",
    "SmoothL1Loss",
    "SoftMarginLoss",
    "TripletMarginLoss",
    "TripletMarginWithDistanceLoss",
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


class MultiMarginLoss(_LabelLoss, of=ops.multi_margin_loss):
    def __init__(
        self,
        p: int = 1,
        margin: float = 1.0,
        weight: Tensor | None = None,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, p=p, margin=margin, weight=weight)


class MultiLabelMarginLoss(_LabelLoss, of=ops.multi_label_margin_loss):
    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction, name)


class HingeEmbeddingLoss(_LabelLoss, of=ops.hinge_embedding_loss):
    def __init__(
        self, margin: float = 1.0, reduction: str = "mean", name: str | None = None
    ) -> None:
        super().__init__(reduction, name, margin=margin)


class MarginRankingLoss(_Loss, of=ops.margin_ranking_loss):
    def __init__(
        self, margin: float = 0.0, reduction: str = "mean", name: str | None = None
    ) -> None:
        super().__init__(reduction, name, margin=margin)

    def forward(self, input: Tensor, other: Tensor, label: Tensor) -> Tensor:
        return self._compute(input, other, label)


class CosineEmbeddingLoss(_Loss, of=ops.cosine_embedding_loss):
    def __init__(self, margin: float = 0, reduction: str = "mean", name: str | None = None) -> None:
        if not -1 <= margin <= 1:
            raise ValueError(f"CosineEmbeddingLoss: margin must be from -1 to 1, got {margin}")
        super().__init__(reduction, name, margin=margin)

    def forward(self, input1: Tensor, input2: Tensor, label: Tensor) -> Tensor:
        return self._compute(input1, input2, label)


class _TripletLoss(_Loss):
    def forward(self, input: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        return self._compute(input, positive, negative)


class TripletMarginLoss(_TripletLoss, of=ops.triplet_margin_loss):
    def __init__(
        self,
        margin: float = 1.0,
        p: float = 2.0,
        epsilon: float = 1e-6,
        swap: bool = False,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, margin=margin, p=p, epsilon=epsilon, swap=swap)


class TripletMarginWithDistanceLoss(_TripletLoss, of=ops.triplet_margin_with_distance_loss):
    def __init__(
        self,
        distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
        margin: float = 1.0,
        swap: bool = False,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(
            reduction, name, distance_function=distance_function, margin=margin, swap=swap
        )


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


class RNNTLoss(_Loss, of=ops.rnnt_loss):
    def __init__(
        self,
        blank: int = 0,
        fastemit_lambda: float = 0.001,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(reduction, name, blank=blank, fastemit_lambda=fastemit_lambda)

    def forward(
        self, input: Tensor, label: Tensor, input_lengths: Tensor, label_lengths: Tensor
    ) -> Tensor:
        return self._compute(input, label, input_lengths, label_lengths)
