"""Layers that measure how far a prediction is from its label."""

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._generated import loss as generated
from sampan.nn.layer._generated.loss import *  # noqa: F403

__all__ = generated.__all__


class KLDivLoss(generated.KLDivLoss):  # type: ignore[no-redef]
    _reductions = ("batchmean", "mean", "sum", "none")


class CosineEmbeddingLoss(generated.CosineEmbeddingLoss):  # type: ignore[no-redef]
    def __init__(self, margin: float = 0, reduction: str = "mean", name: str | None = None) -> None:
        if not -1 <= margin <= 1:
            raise ValueError(f"CosineEmbeddingLoss: margin must be from -1 to 1, got {margin}")
        super().__init__(margin, reduction, name)


class CTCLoss(generated.CTCLoss):  # type: ignore[no-redef]
    def forward(
        self,
        log_probs: Tensor,
        labels: Tensor,
        input_lengths: Tensor,
        label_lengths: Tensor,
        norm_by_times: bool = False,
    ) -> Tensor:
        inputs = log_probs, labels, input_lengths, label_lengths
        return ops.ctc_loss(*inputs, norm_by_times=norm_by_times, **self._settings())
