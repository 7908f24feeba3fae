"""The loss of labelling a sequence whose alignment is unknown."""

import math
from itertools import islice, pairwise
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch.nn.functional._arguments import lifted
from sampan.torch.nn.functional._reduction import reduced

__all__ = ["ctc_loss"]


def _numbers(given: Any) -> list[int]:
    return [int(n) for n in ops.to_tensor(given).flatten().tolist()]


@lifted("CtcLossBackward0")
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
    letters, ends, counts = map(ops.to_tensor, (padded, times, lengths))
    losses = ops.ctc_loss(batch, letters, ends, counts, blank, "none", False, zero_infinity)
    # The core's op normalises each step, and PyTorch takes the logarithms as they are.
    is_running = ops.arange(batch.shape[0]).unsqueeze(1) < ends
    losses = losses - ops.where(is_running, ops.logsumexp(batch.detach(), 2), 0).sum(0)
    # In Paddle, labels that need more steps than there are cost nothing.
    needed = [len(row) + sum(a == b for a, b in pairwise(row)) for row in rows]
    too_long = ops.to_tensor(needed) > ends
    losses = ops.where(too_long, 0 if zero_infinity else math.inf, losses)
    if reduction == "mean":
        losses = losses / counts.clip(1)
    return reduced(losses.squeeze(0) if log_probs.ndim == 2 else losses, reduction)
