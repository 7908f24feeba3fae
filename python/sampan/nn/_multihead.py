"""Multi-head attention with PyTorch's layouts and masks, which `paddle.compat` also follows."""

import math
from collections.abc import Sequence
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor

#: A weight of the shape [out, in], and its bias.
Projection = tuple[Tensor, Tensor | None]


def attend(
    layer: Any,
    inputs: Sequence[Tensor],
    projections: Sequence[Projection],
    learned: Sequence[Tensor | None],
    key_padding_mask: Tensor | None,
    need_weights: bool,
    attn_mask: Tensor | None,
    average_attn_weights: bool,
) -> tuple[Tensor, Tensor | None]:
    """The result and the weights. `layer` holds the settings. The `projections` are those of the
    query, key, value and result, and `learned` is the key and value that end each sequence."""
    heads, is_batched = layer.num_heads, inputs[0].ndim == 3
    is_time_major = is_batched and not layer.batch_first
    q, k, v = (_project(x, *its) for x, its in zip(inputs, projections, strict=False))
    q, k, v = (
        ops.swapaxes(x, 0, 1) if is_time_major else x if is_batched else x[None] for x in (q, k, v)
    )
    (batch, queries, _), keys = q.shape, k.shape[1]
    k, v = (_extend(*pair, layer.add_zero_attn) for pair in zip((k, v), learned, strict=True))

    hidden = None
    if attn_mask is not None:
        leading = [batch, heads] if attn_mask.ndim == 3 else attn_mask.shape[:-2]
        hidden = _additive(attn_mask, q).reshape([*leading, queries, keys])
    if key_padding_mask is not None:
        padding = _additive(key_padding_mask, q).reshape([batch, 1, 1, keys])
        hidden = padding if hidden is None else hidden + padding
    if hidden is not None and (added := k.shape[1] - keys):
        hidden = ops.concat([hidden, ops.new_zeros(hidden, [*hidden.shape[:-1], added])], -1)

    q, k, v = (ops.swapaxes(ops.unflatten(x, 2, [heads, -1]), 1, 2) for x in (q, k, v))
    dropout = layer.dropout if layer.training else 0
    result, weights = ops.multi_head_attention(q, k, v, hidden, dropout, need_weights)
    # PyTorch lays the result out by step, and a later dropout draws in that order.
    result = _project(ops.swapaxes(result, 0, 1) if is_batched else result[0], *projections[3])
    result = ops.swapaxes(result, 0, 1) if is_batched and layer.batch_first else result
    if weights is None:
        return result, None
    weights = weights.mean(1) if average_attn_weights else weights
    return result, weights if is_batched else weights[0]


def _project(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return ops.linear(x, ops.t(weight), bias)


def _extend(x: Tensor, learned: Tensor | None, adds_zeros: bool) -> Tensor:
    step = [x.shape[0], 1, x.shape[2]]
    if learned is not None:
        x = ops.concat([x, learned.expand(step)], 1)
    return ops.concat([x, ops.new_zeros(x, step)], 1) if adds_zeros else x


def _additive(mask: Tensor, like: Tensor) -> Tensor:
    if mask.is_floating_point():
        return mask.astype(like.dtype)
    return ops.masked_fill(ops.zeros_like(mask, like.dtype), mask, -math.inf)
