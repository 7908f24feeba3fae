"""The computations of layers, with PyTorch's arguments and order of axes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sampan
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn import functional as F

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sampan._tensor.typing import Ints

__all__ = ["linear", "pad", "scaled_dot_product_attention", "softmax", "unfold"]

softmax = sampan.softmax


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`weight` is [out_features, in_features]."""
    product = ops.matmul(input, weight, transpose_y=True)
    return product if bias is None else product + bias


def pad(
    input: Tensor, pad: Sequence[int] | Tensor, mode: str = "constant", value: float = 0.0
) -> Tensor:
    """`pad` has the amounts before and after each axis, from the last one backwards."""
    amounts = [int(amount) for amount in pad]
    axes, is_odd = divmod(len(amounts), 2)
    if is_odd or axes > input.ndim:
        raise ValueError(f"pad: expected a pair for up to {input.ndim} axes, got {amounts}")
    if mode == "constant" or not amounts:
        amounts += [0, 0] * (input.ndim - axes)
        return ops.pad(input, amounts, "constant", value, pad_from_left_axis=False)
    # The other modes take a batch of channels.
    leading, padded = input.shape[:-axes], input.shape[-axes:]
    result = ops.pad(input.reshape([1, -1, *padded]), amounts, mode)
    return result.reshape([*leading, *result.shape[2:]])


def unfold(
    input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
) -> Tensor:
    """Each window of the images as a column."""
    return F.unfold(input, kernel_size, stride, padding, dilation)


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """Attention among [batch, heads, steps, size] tensors."""
    q, k, v = (ops.swapaxes(x, -3, -2) for x in (query, key, value))
    result = ops.scaled_dot_product_attention(
        q, k, v, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
    )
    return ops.swapaxes(result, -3, -2)
