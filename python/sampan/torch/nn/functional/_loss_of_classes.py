"""The losses of classification."""

from typing import Any

from sampan import Tensor
from sampan._bridge.dtype import DType
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by
from sampan.torch._promotion import promote
from sampan.torch.nn.functional._arguments import lifted, shape_of
from sampan.torch.nn.functional._reduction import Flag, reduced, reduced_by, reduction_of

__all__ = [
    "binary_cross_entropy", "binary_cross_entropy_with_logits", "cross_entropy",
    "multi_margin_loss", "multilabel_margin_loss", "multilabel_soft_margin_loss", "nll_loss",
    "soft_margin_loss",
]  # fmt: skip


def _check_classes(op: str, scores: list[int], classes: list[int], target: Tensor) -> None:
    """Paddle also takes floats, and a column of classes."""
    if classes != (wanted := scores[:1] + scores[2:]):
        error = RuntimeError if classes[:1] == scores[:1] else ArgumentError
        raise error(
            f"{op}: for an input of shape {scores}, the target must hold class numbers in the "
            f"shape {wanted}, got {classes}"
        )
    if (dtype := ops.element_type(target)) is not DType.int64 and dtype is not DType.uint8:
        raise RuntimeError(f"{op}: class numbers must be of int64 (Long), got {dtype.value}")


def _of_one_item(function: Any, input: Tensor, target: Tensor, *settings: Any) -> Tensor:
    loss: Tensor = function.__wrapped__(input.unsqueeze(0), target, *settings)
    return loss.squeeze(0) if loss.ndim else loss


def _against_shares(input: Tensor, shares: Tensor, weight: Tensor | None) -> Tensor:
    """Each item's cross entropy. PyTorch weighs each class's term, and Paddle the whole item."""
    if weight is not None:
        if weight.shape != input.shape[1:2]:
            raise RuntimeError(f"cross_entropy: weight needs {input.shape[1]} elements")
        shares = shares * weight.reshape([-1] + [1] * (input.ndim - 2))
    scores, shares = promote(input, shares)
    return ops.cross_entropy(scores, shares, None, -100, "none", True, 1).squeeze(1)


@lift
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    ignore_index: int = -100,
    reduce: Flag = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """`input` has logits along axis 1. `target` has class numbers, or probabilities like it."""
    reduction = reduction_of(size_average, reduce, reduction)
    scores, classes = shape_of("cross_entropy", input), shape_of("cross_entropy", target)
    is_soft = scores == classes and target.is_floating_point()
    if len(scores) == 1:
        settings = weight, None, ignore_index, None, reduction, label_smoothing
        batch = target.unsqueeze(0) if is_soft else target.flatten()
        return _of_one_item(cross_entropy, input, batch, *settings)
    if not is_soft:
        _check_classes("cross_entropy", scores, classes, target)
        if not label_smoothing:
            loss = ops.cross_entropy(input, target, weight, ignore_index, reduction, False, 1)
            return made_by("NllLossBackward0" if len(scores) == 2 else "NllLoss2DBackward0", loss)
    if label_smoothing > 1:
        raise RuntimeError(f"cross_entropy: label_smoothing exceeds 1, got {label_smoothing}")
    if is_soft and ignore_index >= 0:
        raise RuntimeError("cross_entropy: ignore_index cannot go with a target of probabilities")
    if is_soft:
        shares, counted = target, None
    else:
        counted = ops.not_equal(target, ignore_index)
        try:
            shares = ops.one_hot(ops.where(counted, target, 0), scores[1]).astype(input.dtype)
        except ValueError:
            raise IndexError(f"cross_entropy: a target is not among {scores[1]} classes") from None
    last = ops.moveaxis(shares, 1, -1) if is_soft else shares
    smooth = ops.moveaxis(ops.label_smooth(last, None, max(label_smoothing, 0)), -1, 1)
    losses = _against_shares(input, smooth, weight)
    if counted is None:
        return made_by(
            "DivBackward1" if reduction == "mean" else "NegBackward0", reduced(losses, reduction)
        )
    losses = ops.where(counted, losses, 0)
    if reduction != "mean":
        return made_by("AddBackward0", reduced(losses, reduction))
    counts = counted if weight is None else ops.matmul(shares, weight) * counted
    return made_by("AddBackward0", losses.sum() / counts.sum())


@lift
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    ignore_index: int = -100,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the element of `input` that `target` picks along axis 1."""
    reduction = reduction_of(size_average, reduce, reduction)
    scores, classes = shape_of("nll_loss", input), shape_of("nll_loss", target)
    if len(scores) == 1:
        settings = weight, None, ignore_index, None, reduction
        return _of_one_item(nll_loss, input, target.flatten(), *settings)
    _check_classes("nll_loss", scores, classes, target)
    try:
        loss = ops.nll_loss(input, target, weight, ignore_index, reduction)
    except ValueError as error:
        if weight is None or weight.shape == scores[1:2]:
            raise IndexError(*error.args) from None
        raise
    return made_by("NllLossBackward0" if len(scores) == 2 else "NllLoss2DBackward0", loss)


def _check_same_shape(op: str, input: Tensor, target: Tensor) -> None:
    if shape_of(op, input) != shape_of(op, target):
        got = f"{list(target.shape)} and {list(input.shape)}"
        raise ArgumentError(f"{op}: the target size must be the same as the input size, got {got}")


@lifted("BinaryCrossEntropyBackward0")
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    _check_same_shape("binary_cross_entropy", input, target)
    reduction = reduction_of(size_average, reduce, reduction)
    if ops.any(ops.not_equal(ops.clip(target, 0, 1), target)):
        raise RuntimeError("binary_cross_entropy: each element of target must be from 0 to 1")
    return ops.binary_cross_entropy(input, target, weight, reduction)


@lifted("BinaryCrossEntropyWithLogitsBackward0")
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    _check_same_shape("binary_cross_entropy_with_logits", input, target)
    reduction = reduction_of(size_average, reduce, reduction)
    if input.dtype is not target.dtype and target.is_floating_point():
        input = input.astype(target.dtype)
    return ops.binary_cross_entropy_with_logits(input, target, weight, reduction, pos_weight)


@lifted("SoftMarginLossBackward0")
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    return ops.soft_margin_loss(input, target.expand(input.shape), reduction)


@lifted("DivBackward0")
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    return reduced_by(reduction, ops.multi_label_soft_margin_loss, input, target, weight)


@lifted("MultilabelMarginLossBackward0")
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    if input.ndim == 1:
        settings = None, None, reduction
        return _of_one_item(multilabel_margin_loss, input, target.unsqueeze(0), *settings)
    return ops.multi_label_margin_loss(input, target, reduction)


@lifted("MultiMarginLossBackward0")
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: Flag = None,
    reduce: Flag = None,
    reduction: str = "mean",
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    if p not in (1, 2):
        raise ArgumentError(f"multi_margin_loss: p must be 1 or 2, got {p}")
    if input.ndim == 1:
        settings = p, margin, weight, None, None, reduction
        return _of_one_item(multi_margin_loss, input, target.flatten(), *settings)
    return ops.multi_margin_loss(input, target, p, margin, weight, reduction)
