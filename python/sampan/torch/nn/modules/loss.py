"""Losses."""

from collections.abc import Callable
from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn.functional._reduction import reduction_of
from sampan.torch.nn.modules._function import FunctionModule, module_for
from sampan.torch.nn.modules.distance import PairwiseDistance
from sampan.torch.nn.modules.module import Module

__all__ = [
    "BCELoss", "BCEWithLogitsLoss", "CTCLoss", "CosineEmbeddingLoss", "CrossEntropyLoss",
    "GaussianNLLLoss", "HingeEmbeddingLoss", "HuberLoss", "KLDivLoss", "L1Loss", "MSELoss",
    "MarginRankingLoss", "MultiLabelMarginLoss", "MultiLabelSoftMarginLoss", "MultiMarginLoss",
    "NLLLoss", "PoissonNLLLoss", "SmoothL1Loss", "SoftMarginLoss", "TripletMarginLoss",
    "TripletMarginWithDistanceLoss",
]  # fmt: skip


class _Loss(Module):
    """The base of every loss, which a program's own may derive from too."""

    def __init__(self, size_average: Any = None, reduce: Any = None, reduction: str = "mean"):
        super().__init__()
        is_old = size_average is not None or reduce is not None
        self.reduction = reduction_of(size_average, reduce, reduction) if is_old else reduction


class _WeightedLoss(_Loss):
    """The base of a program's own loss that weighs its classes."""

    def __init__(self, weight: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.register_buffer("weight", weight)


class _OfTarget(FunctionModule, _Loss):
    #: `reduction` takes their place.
    size_average = reduce = None

    def _keep(self, settings: dict[str, Any]) -> None:
        old = settings.pop("size_average", None), settings.pop("reduce", None)
        if old != (None, None):
            settings["reduction"] = reduction_of(*old, settings["reduction"])
        for name in ("weight", "pos_weight"):
            if name in settings:
                self.register_buffer(name, settings.pop(name))
        super()._keep(settings)

    def forward(self, input: Any, target: Any) -> Any:  # type: ignore[override]
        return self._function(input, target, *self._read_settings(self))


class _OfPair(_OfTarget):
    def forward(self, input1: Any, input2: Any, target: Any) -> Any:  # type: ignore[override]
        return self._function(input1, input2, target, *self._read_settings(self))


class _OfTriplet(_OfTarget):
    def forward(self, anchor: Any, positive: Any, negative: Any) -> Any:  # type: ignore[override]
        return self._function(anchor, positive, negative, *self._read_settings(self))


class _OfGaussian(_OfTarget):
    def forward(self, input: Any, target: Any, var: Any) -> Any:  # type: ignore[override]
        return self._function(input, target, var, *self._read_settings(self))


class _OfSequences(_OfTarget):
    def forward(  # type: ignore[override]
        self, log_probs: Any, targets: Any, input_lengths: Any, target_lengths: Any
    ) -> Any:
        lengths = input_lengths, target_lengths
        return self._function(log_probs, targets, *lengths, *self._read_settings(self))


def _loss(
    name: str,
    function: Callable[..., Any],
    base: type[FunctionModule] = _OfTarget,
    takes: str | None = None,
) -> type[FunctionModule]:
    return module_for(name, function, "", base, takes)


BCELoss = _loss("BCELoss", F.binary_cross_entropy)
BCEWithLogitsLoss = _loss("BCEWithLogitsLoss", F.binary_cross_entropy_with_logits)
CTCLoss = _loss("CTCLoss", F.ctc_loss, _OfSequences)
CosineEmbeddingLoss = _loss("CosineEmbeddingLoss", F.cosine_embedding_loss, _OfPair)
CrossEntropyLoss = _loss("CrossEntropyLoss", F.cross_entropy)
GaussianNLLLoss = _loss("GaussianNLLLoss", F.gaussian_nll_loss, _OfGaussian)
HingeEmbeddingLoss = _loss("HingeEmbeddingLoss", F.hinge_embedding_loss)
HuberLoss = _loss("HuberLoss", F.huber_loss, takes="reduction delta")
KLDivLoss = _loss("KLDivLoss", F.kl_div)
L1Loss = _loss("L1Loss", F.l1_loss, takes="size_average reduce reduction")
MSELoss = _loss("MSELoss", F.mse_loss, takes="size_average reduce reduction")
MarginRankingLoss = _loss("MarginRankingLoss", F.margin_ranking_loss, _OfPair)
MultiLabelMarginLoss = _loss("MultiLabelMarginLoss", F.multilabel_margin_loss)
MultiLabelSoftMarginLoss = _loss("MultiLabelSoftMarginLoss", F.multilabel_soft_margin_loss)
MultiMarginLoss = _loss("MultiMarginLoss", F.multi_margin_loss)
NLLLoss = _loss("NLLLoss", F.nll_loss)
PoissonNLLLoss = _loss("PoissonNLLLoss", F.poisson_nll_loss)
SmoothL1Loss = _loss("SmoothL1Loss", F.smooth_l1_loss)
SoftMarginLoss = _loss("SoftMarginLoss", F.soft_margin_loss)
TripletMarginLoss = _loss("TripletMarginLoss", F.triplet_margin_loss, _OfTriplet)


class TripletMarginWithDistanceLoss(_Loss):
    """`TripletMarginLoss` with any function for the distance."""

    def __init__(
        self,
        *,
        distance_function: Callable[..., Any] | None = None,
        margin: float = 1.0,
        swap: bool = False,
        reduction: str = "mean",
    ) -> None:
        super().__init__(reduction=reduction)
        self.distance_function = distance_function or PairwiseDistance()
        self.margin, self.swap = margin, swap

    def forward(self, anchor: Any, positive: Any, negative: Any) -> Any:
        names = "distance_function", "margin", "swap", "reduction"
        settings = {name: getattr(self, name) for name in names}
        return F.triplet_margin_with_distance_loss(anchor, positive, negative, **settings)
