from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from sampan import nn
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.compat.nn._layers import Linear
from sampan.compat.nn.functional import linear, pad

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike


class MultiheadAttention(nn.Layer):
    """Attention among [steps, batch, features] tensors. A bool mask is true where a key is hidden.

    `add_bias_kv` appends a learned key and value to each sequence, and `add_zero_attn` zeros.
    """

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: object = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        if num_heads <= 0 or embed_dim % num_heads:
            raise AssertionError(
                f"MultiheadAttention: {num_heads} heads cannot share {embed_dim} features"
            )
        self.embed_dim, self.kdim, self.vdim = embed_dim, kdim or embed_dim, vdim or embed_dim
        self.num_heads, self.head_dim = num_heads, embed_dim // num_heads
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first
        dtype = dtype or ops.get_default_dtype()

        def new(is_wanted: bool, shape: list[int], initializer: Any = None) -> Any:
            is_bias = len(shape) == 1
            return self.create_parameter(
                shape, bool(is_wanted), dtype, is_bias, initializer, device
            )

        is_packed = self.kdim == self.vdim == embed_dim
        self.in_proj_weight = new(is_packed, [3 * embed_dim, embed_dim])
        self.in_proj_bias = new(is_packed and bias, [3 * embed_dim])
        self.q_proj_weight, self.k_proj_weight, self.v_proj_weight = (
            new(not is_packed, [embed_dim, size]) for size in (embed_dim, self.kdim, self.vdim)
        )
        self.q_proj_bias, self.k_proj_bias, self.v_proj_bias = (
            new(not is_packed and bias, [embed_dim]) for _ in range(3)
        )
        self.out_proj = Linear(embed_dim, embed_dim, bias, device, dtype)
        self.bias_k, self.bias_v = (
            new(add_bias_kv, [1, 1, embed_dim], nn.initializer.XavierNormal()) for _ in range(2)
        )

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        """The result and the weights. `is_causal` hides later keys unless there is `attn_mask`."""
        batch_axis, is_batched = 0 if self.batch_first else 1, query.ndim == 3
        q, k, v = self._project(
            [x.swapaxes(0, batch_axis) if is_batched else x[None] for x in (query, key, value)]
        )
        batch, queries, keys = q.shape[0], q.shape[1], k.shape[1]
        k, v = self._extend(k, self.bias_k), self._extend(v, self.bias_v)

        if attn_mask is None and is_causal:
            attn_mask = ops.arange(keys) > ops.arange(queries)[:, None]
        hidden = ops.zeros([queries, keys], q.dtype)
        if attn_mask is not None:
            heads = [batch, self.num_heads] if attn_mask.ndim == 3 else attn_mask.shape[:-2]
            hidden = hidden + _additive(attn_mask, q).reshape([*heads, queries, keys])
        if key_padding_mask is not None:
            hidden = hidden + _additive(key_padding_mask, q).reshape([batch, 1, 1, keys])
        hidden = pad(hidden, [0, k.shape[1] - keys])

        q, k, v = (x.reshape([0, 0, self.num_heads, -1]).swapaxes(1, 2) for x in (q, k, v))
        dropout = self.dropout if self.training else 0
        result, weights = ops.multi_head_attention(q, k, v, hidden, dropout, need_weights)
        result = self.out_proj(result)
        result = result.swapaxes(0, batch_axis) if is_batched else result[0]
        if weights is None:
            return result, None
        weights = weights.mean(1) if average_attn_weights else weights
        return result, weights if is_batched else weights[0]

    def _project(self, inputs: list[Tensor]) -> list[Tensor]:
        weights = [self.q_proj_weight, self.k_proj_weight, self.v_proj_weight]
        biases = [self.q_proj_bias, self.k_proj_bias, self.v_proj_bias]
        if self.in_proj_weight is not None:
            weights = self.in_proj_weight.chunk(3)
        if self.in_proj_bias is not None:
            biases = self.in_proj_bias.chunk(3)
        return list(map(linear, inputs, weights, biases))

    def _extend(self, x: Tensor, learned: Tensor | None) -> Tensor:
        if learned is not None:
            x = ops.concat([x, learned.expand([x.shape[0], 1, -1])], 1)
        return pad(x, [0, 0, 0, 1]) if self.add_zero_attn else x


def _additive(mask: Tensor, like: Tensor) -> Tensor:
    if mask.is_floating_point():
        return mask.astype(like.dtype)
    return ops.masked_fill(ops.zeros_like(mask, like.dtype), mask, -math.inf)
