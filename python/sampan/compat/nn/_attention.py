from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sampan import nn
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.compat.nn._layers import Linear
from sampan.nn._multihead import attend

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
        if attn_mask is None and is_causal:
            axis = int(self.batch_first and query.ndim == 3)
            attn_mask = ops.arange(key.shape[axis]) > ops.arange(query.shape[axis])[:, None]
        weights = [self.q_proj_weight, self.k_proj_weight, self.v_proj_weight]
        biases = [self.q_proj_bias, self.k_proj_bias, self.v_proj_bias]
        if self.in_proj_weight is not None:
            weights = self.in_proj_weight.chunk(3)
        if self.in_proj_bias is not None:
            biases = self.in_proj_bias.chunk(3)
        return attend(
            self,
            (query, key, value),
            [*zip(weights, biases, strict=True), (self.out_proj.weight, self.out_proj.bias)],
            (self.bias_k, self.bias_v),
            key_padding_mask,
            need_weights,
            attn_mask,
            average_attn_weights,
        )
