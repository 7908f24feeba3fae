"""The losses of classification."""

import math
from itertools import islice, pairwise
from typing import Any

from sampan import Tensor
from sampan._bridge.dtype import DType
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by
from sampan.torch._promotion import promote
from sampan.torch.nn.functional._arguments import lifted
from sampan.torch.nn.functional._reduction import Flag, reduced, reduced_by, reduction_of

__all__ = [
    *("binary_cross_entropy", "binary_cross_entropy_with_logits", "cross_entropy", "ctc_loss"),
    *("multi_margin_loss", "multilabel_margin_loss", "multilabel_soft_margin_loss", "nll_loss"),
    "soft_margin_loss",
]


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
    scores, classes = ops.shape_of(input), ops.shape_of(target)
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
        shares = ops.one_hot(ops.where(counted, target, 0), scores[1]).astype(input.dtype)
    last = ops.moveaxis(shares, 1, -1) if is_soft else shares
    smooth = ops.moveaxis(ops.label_smooth(last, None, max(label_smoothing, 0)), -1, 1)
    losses = _against_shares(input, smooth, weight)
    if counted is None:
        return made_by("DivBackward1", reduced(losses, reduction))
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
    scores = ops.shape_of(input)
    if len(scores) == 1:
        settings = weight, None, ignore_index, None, reduction
        return _of_one_item(nll_loss, input, target.flatten(), *settings)
    _check_classes("nll_loss", scores, ops.shape_of(target), target)
    try:
        loss = ops.nll_loss(input, target, weight, ignore_index, reduction)
    except ValueError as error:
        if weight is None or weight.shape == scores[1:2]:
            raise IndexError(*error.args) from None
        raise
    return made_by("NllLossBackward0" if len(scores) == 2 else "NllLoss2DBackward0", loss)


def _check_same_shape(op: str, input: Tensor, target: Tensor) -> None:
    if ops.shape_of(input) != ops.shape_of(target):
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


@lift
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


def _numbers(given: Any) -> list[int]:
    return [int(n) for n in ops.to_tensor(given).flatten().tolist()]


@lift
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Any,
    target_lengths: Any,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """`targets` has a padded row for each item, or the labels of all items end to end."""
    times, lengths = _numbers(input_lengths), _numbers(target_lengths)
    if targets.ndim == 2:
        rows = [row[:n] for row, n in zip(targets.tolist(), lengths, strict=True)]
    else:
        labels = iter(targets.tolist())
        rows = [list(islice(labels, n)) for n in lengths]
    if list(map(len, rows)) != lengths:
        raise RuntimeError(f"ctc_loss: targets has too few labels for the lengths {lengths}")
    padded = [row + [blank] * (max(lengths) + 1 - len(row)) for row in rows]
    batch = log_probs.unsqueeze(1) if log_probs.ndim == 2 else log_probs
    losses = ops.ctc_loss(batch, padded, times, lengths, blank, "none", False, zero_infinity)
    if not zero_infinity:
        # In Paddle, labels that need more steps than there are cost nothing.
        needed = [len(row) + sum(a == b for a, b in pairwise(row)) for row in rows]
        losses = ops.where(ops.greater_than(needed, times), math.inf, losses)
    if reduction == "mean":
        losses = losses / ops.to_tensor(lengths).clip(1)
    return reduced(losses.squeeze(0) if log_probs.ndim == 2 else losses, reduction)
