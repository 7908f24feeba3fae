from __future__ import annotations

from typing import Any, NamedTuple

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.layer.common import Linear
from sampan.nn.layer.layers import Layer


class MultiHeadAttention(Layer):
    """Attention of each query to the keys, in several heads, among [batch, steps, size] tensors."""

    class Cache(NamedTuple):
        """The keys and values of the steps so far, to which each call adds its own."""

        k: Tensor
        v: Tensor

    class StaticCache(NamedTuple):
        """Keys and values that stand in for those of each call."""

        k: Tensor
        v: Tensor

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
    ) -> None:
        super().__init__()
        ops.check_heads(embed_dim, num_heads)
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = kdim or embed_dim, vdim or embed_dim
        self.dropout, self.need_weights = dropout, need_weights
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            Linear(size, embed_dim, weight_attr, bias_attr)
            for size in (embed_dim, self.kdim, self.vdim, embed_dim)
        )

    def _by_head(self, projection: Layer, x: Tensor) -> Tensor:
        return ops.split_heads(projection(x), self.num_heads)

    def compute_kv(self, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        """The projected keys and values, as [batch, heads, steps, head_dim]."""
        return self._by_head(self.k_proj, key), self._by_head(self.v_proj, value)

    def gen_cache(self, key: Tensor, value: Tensor | None = None, type: Any = Cache) -> Any:
        """A `StaticCache` of their projections, a `Cache` of both, or an empty `Cache`."""
        if type is self.StaticCache:
            return self.StaticCache(*self.compute_kv(key, key if value is None else value))
        if value is None:
            key = value = ops.zeros([len(key), self.num_heads, 0, self.head_dim], key.dtype)
        return self.Cache(key, value)

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
        cache: Cache | StaticCache | None = None,
    ) -> Any:
        """The output; then the weights if they are needed, and the next cache if one is given."""
        q = self._by_head(self.q_proj, query)
        if isinstance(cache, self.StaticCache):
            k, v = cache
        else:
            k, v = self.compute_kv(query if key is None else key, query if value is None else value)
            if cache is not None:
                k, v = cache = self.Cache(ops.concat([cache.k, k], 2), ops.concat([cache.v, v], 2))
        dropout = self.dropout if self.training else 0.0
        heads, weights = ops.multi_head_attention(q, k, v, attn_mask, dropout, self.need_weights)
        results: list[Any] = [self.out_proj(heads)]
        if self.need_weights:
            results.append(weights)
        if cache is not None:
            results.append(cache)
        return tuple(results) if len(results) > 1 else results[0]
