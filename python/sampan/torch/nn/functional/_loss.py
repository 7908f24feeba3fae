"""The losses of predicting a quantity, a distribution or a distance."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import made_by, unwrap, wrap
from sampan.torch._promotion import promote
from sampan.torch.nn.functional._arguments import lifted, shape_of
from sampan.torch.nn.functional._reduction import Flag, reduced, reduced_by, reduction_of

__all__ = [
    "cosine_embedding_loss", "gaussian_nll_loss", "hinge_embedding_loss", "huber_loss", "kl_div",
    "l1_loss", "margin_ranking_loss", "mse_loss", "poisson_nll_loss", "smooth_l1_loss",
    "triplet_margin_loss", "triplet_margin_with_distance_loss",
]  # fmt: skip


def _alike(*tensors: Tensor) -> Sequence[Tensor]:
    """The tensors in one shape and one dtype."""
    return ops.broadcast_tensors(promote(*tensors))


def _paired(input: Tensor, target: Tensor) -> Sequence[Tensor]:
    """`_alike`, with a warning, since a column against a vector pairs every two items."""
    if shape_of("loss", input) != shape_of("loss", target):
        message = (
            f"the target size {list(target.shape)} differs from the input size "
            f"{list(input.shape)}, so they are broadcast, which is likely a mistake"
        )
        warnings.warn(message, stacklevel=4)
    elif ops.element_type(input) is ops.element_type(target):
        return input, target
    return _alike(input, target)


def _weighted(losses: Tensor, weight: Tensor, reduction: str, by_weight: bool = True) -> Tensor:
    """With `by_weight`, a mean divides by the sum of the weights."""
    if weight.shape != losses.shape:
        raise ArgumentError(f"weight must have the input's shape, got {list(weight.shape)}")
    if reduction == "mean" and by_weight:
        return made_by("DivBackward0", (losses * weight).sum() / weight.sum())
    return reduced(made_by("MulBackward0", losses * weight), reduction)


@lifted("MseLossBackward0")
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    x, y = _paired(input, target)
    if weight is None:
        return ops.mse_loss(x, y, reduction)
    return _weighted(ops.mse_loss(x, y, "none"), weight, reduction)


@lifted("AbsBackward0")
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    x, y = _paired(input, target)
    losses = ops.l1_loss(x, y, "none")
    return reduced(losses, reduction) if weight is None else _weighted(losses, weight, reduction)


@lifted("SmoothL1LossBackward0")
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    x, y = _paired(input, target)
    return ops.smooth_l1_loss(x, y, reduction_of(size_average, reduce, reduction), beta, False)


@lifted("HuberLossBackward0")
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    if delta <= 0:
        raise RuntimeError(f"huber_loss: delta must be positive, got {delta}")
    x, y = _paired(input, target)
    if weight is None:
        return ops.smooth_l1_loss(x, y, reduction_of(None, None, reduction), delta)
    return _weighted(ops.smooth_l1_loss(x, y, "none", delta), weight, reduction, by_weight=False)


@lifted("SubBackward0")
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """`input` holds logarithms. Only the `reduction` "batchmean" gives the true divergence."""
    reduction = reduction_of(size_average, reduce, reduction, "batchmean")
    x, y = _alike(input, target)
    losses = ops.kl_div(x, y, "none", log_target)
    if reduction == "batchmean":
        return made_by("DivBackward0", losses.sum() / [*input.shape, 1][0])
    return reduced(losses, reduction)


@lifted("SubBackward0")
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: Flag = None,
    eps: float = 1e-8,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    return reduced_by(reduction, ops.poisson_nll_loss, *_alike(input, target), log_input, full, eps)


@lifted("MulBackward0")
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: float = 1e-6,
    reduction: str = "mean",
) -> Tensor:
    if not isinstance(var, Tensor):
        var = ops.full_like(input, var)
    elif var.ndim == input.ndim:
        var = var.expand(input.shape)
    return reduced_by(reduction, ops.gaussian_nll_loss, input, target, var, full, eps)


@lifted("ClampMinBackward0")
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0.0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    if not input1.ndim == input2.ndim == target.ndim:
        raise RuntimeError("margin_ranking_loss: the three tensors must have as many axes")
    reduction = reduction_of(size_average, reduce, reduction)
    return reduced_by(reduction, ops.margin_ranking_loss, input1, input2, target, margin)


@lifted("AddBackward0")
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    return reduced_by(reduction, ops.hinge_embedding_loss, input, target, margin)


@lifted("AddBackward0")
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0.0,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    x, y = _alike(input1, input2)
    losses = ops.cosine_embedding_loss(x, y, ops.atleast_1d(target), margin, "none")
    return reduced(losses if target.ndim else losses.squeeze(0), reduction)


@lifted("ClampMinBackward0")
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    triplet = _alike(anchor, positive, negative)
    return reduced_by(reduction, ops.triplet_margin_loss, *triplet, margin, p, eps, swap)


@lifted("ClampMinBackward0")
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[..., Any] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    def distance(x: Tensor, y: Tensor) -> Any:
        if distance_function is None:
            return ops.pairwise_distance(x, y)
        return unwrap(distance_function(wrap(x), wrap(y)))

    if margin <= 0:
        raise ArgumentError(f"triplet_margin_with_distance_loss: margin must be positive: {margin}")
    # Paddle's op of this name refuses a negative distance, such as minus a similarity.
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = ops.minimum(far, distance(positive, negative))
    return reduced_by(reduction, ops.margin_ranking_loss, far, near, ops.ones_like(far), margin)
