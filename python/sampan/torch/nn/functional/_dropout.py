"""Dropout of single elements and of whole channels."""

import warnings
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import Lifted, lift
from sampan.torch._sampling import in_memory_order
from sampan.torch.nn.functional._arguments import apply, named

__all__ = [
    "alpha_dropout", "dropout", "dropout1d", "dropout2d", "dropout3d", "feature_alpha_dropout",
]  # fmt: skip


def _drop(op: Any, input: Tensor, p: float, training: bool, inplace: bool, *axes: Any) -> Tensor:
    if not 0 <= p <= 1:
        raise ArgumentError(f"dropout: the probability p must be from 0 to 1, got {p}")
    if not training or p == 0:
        return input
    node = "MulBackward0" if op is ops.dropout else "AddBackward0"
    if axes or op is ops.feature_alpha_dropout or ops.is_contiguous(input) or 0 in input.strides:
        return apply(node, op, inplace, input, p, *axes)
    # PyTorch draws for the elements in the order in which they lie in memory.
    result = in_memory_order(input, lambda ordered: op(ordered, p))
    return apply(node, lambda _: result, inplace, input)


@lift
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """In training, zeroes each element with the probability `p`, and scales up the others."""
    return _drop(ops.dropout, input, p, training, inplace)


def _channel_dropout(rank: int) -> Lifted:
    name = f"dropout{rank}d"

    def body(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
        """`dropout` of whole channels."""
        if input.ndim not in (rank + 1, rank + 2):
            message = f"{name}: expected {rank + 1} or {rank + 2} axes, got {input.ndim}"
            if rank == 1:
                raise RuntimeError(message)
            warnings.warn(message, stacklevel=3)
        # dropout2d takes three axes for a batch of signals, and not for one image.
        is_batched = rank == 2 or input.ndim == rank + 2
        return _drop(ops.dropout, input, p, training, inplace, [0, 1] if is_batched else [0])

    return named(name, body)


def _alpha_dropout(name: str) -> Lifted:
    def body(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Any:
        """The `dropout` for `selu`, which keeps a mean of 0 and a variance of 1."""
        return _drop(getattr(ops, name), input, p, training, inplace)

    return named(name, body)


dropout1d, dropout2d, dropout3d = map(_channel_dropout, (1, 2, 3))
alpha_dropout = _alpha_dropout("alpha_dropout")
feature_alpha_dropout = _alpha_dropout("feature_alpha_dropout")
