"""How a loss combines those of its items."""

import warnings
from collections.abc import Callable
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import made_by

Flag = bool | None
_NODES = {"mean": "MeanBackward0", "sum": "SumBackward0", "none": "AddBackward0"}


def reduction_of(size_average: Flag, reduce: Flag, reduction: str, *others: str) -> str:
    """The checked `reduction`, which two older arguments overrule. It may be one of `others`."""
    if size_average is not None or reduce is not None:
        if reduce is not None and not reduce:
            reduction = "none"
        else:
            reduction = "mean" if size_average is None or size_average else "sum"
        message = f"size_average and reduce are deprecated; use reduction={reduction!r}"
        warnings.warn(message, stacklevel=4)
    if reduction not in _NODES and reduction not in others:
        raise ArgumentError(f"reduction must be one of {[*_NODES, *others]}, got {reduction!r}")
    return reduction


def reduced(losses: Tensor, reduction: str) -> Tensor:
    if reduction_of(None, None, reduction) == "none":
        return losses
    return made_by(_NODES[reduction], ops.mean(losses) if reduction == "mean" else ops.sum(losses))


def reduced_by(reduction: str, op: Callable[..., Tensor], *arguments: Any) -> Tensor:
    """Calls a loss whose result PyTorch names after its reduction, which is its last argument."""
    loss = op(*arguments, reduction_of(None, None, reduction))
    return loss if reduction == "none" else made_by(_NODES[reduction], loss)
