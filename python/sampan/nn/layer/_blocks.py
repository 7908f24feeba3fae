"""The layers that a transformer repeats."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

from sampan._tensor import Tensor
from sampan.nn import functional
from sampan.nn._parameter import ParamAttr
from sampan.nn.layer._attention import MultiHeadAttention
from sampan.nn.layer._dropout import Dropout
from sampan.nn.layer.common import Linear
from sampan.nn.layer.layers import Layer
from sampan.nn.layer.norm import LayerNorm


def _one_for_each(given: Any, parts: int) -> list[Any]:
    if isinstance(given, list | tuple):
        if len(given) != parts:
            raise AssertionError(f"a list of attrs must have {parts}, got {len(given)}")
        return [*given]
    attr = ParamAttr._to_attr(given)
    return [
        replace(attr, name=f"{attr.name}_{i}") if attr and attr.name else attr for i in range(parts)
    ]


class _Block(Layer):
    """Attentions and then a two-layer perceptron. Each such part has a shortcut and a norm."""

    _attentions: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        #: The arguments, from which a stack makes more of this layer.
        self._config = {k: v for k, v in locals().items() if k not in ("self", "__class__")}
        super().__init__()
        if dim_feedforward <= 0:
            name = type(self).__name__
            raise AssertionError(f"{name}: dim_feedforward must be positive, got {dim_feedforward}")
        self.activation, self.normalize_before = getattr(functional, activation), normalize_before
        parts = len(self._attentions) + 1
        attrs = [
            *zip(_one_for_each(weight_attr, parts), _one_for_each(bias_attr, parts), strict=True)
        ]
        rate = dropout if attn_dropout is None else attn_dropout
        for name, (weight, bias) in zip(self._attentions, attrs, strict=False):
            attention = MultiHeadAttention(d_model, nhead, rate, weight_attr=weight, bias_attr=bias)
            self.add_sublayer(name, attention)
        self.linear1 = Linear(d_model, dim_feedforward, *attrs[-1])
        self.dropout = Dropout(dropout if act_dropout is None else act_dropout)
        self.linear2 = Linear(dim_feedforward, d_model, *attrs[-1])
        for part in range(1, parts + 1):
            self.add_sublayer(f"norm{part}", LayerNorm(d_model, layer_norm_eps))
        for part in range(1, parts + 1):
            self.add_sublayer(f"dropout{part}", Dropout(dropout))

    def _enter(self, part: int, x: Tensor) -> Any:
        return self._sub_layers[f"norm{part}"](x) if self.normalize_before else x

    def _leave(self, part: int, x: Tensor, change: Tensor) -> Any:
        x = x + self._sub_layers[f"dropout{part}"](change)
        return x if self.normalize_before else self._sub_layers[f"norm{part}"](x)

    def _attend(self, part: int, x: Tensor, memory: Any, mask: Any, cache: Any) -> tuple[Any, Any]:
        query = self._enter(part, x)
        keys = query if memory is None else memory
        attention = self._sub_layers[self._attentions[part - 1]]
        if cache is None:
            change = attention(query, keys, keys, mask)
        else:
            change, cache = attention(query, keys, keys, mask, cache)
        return self._leave(part, x, change), cache

    def _feed_forward(self, part: int, x: Tensor) -> Any:
        hidden = self.activation(self.linear1(self._enter(part, x)))
        return self._leave(part, x, self.linear2(self.dropout(hidden)))


class TransformerEncoderLayer(_Block):
    """Self-attention, and then a perceptron on each step."""

    _attentions = ("self_attn",)

    def forward(self, src: Tensor, src_mask: Tensor | None = None, cache: Any = None) -> Any:
        src, cache = self._attend(1, src, None, src_mask, cache)
        src = self._feed_forward(2, src)
        return src if cache is None else (src, cache)

    def gen_cache(self, src: Tensor) -> Any:
        return self.self_attn.gen_cache(src)


class TransformerDecoderLayer(_Block):
    """Self-attention, attention to the encoder's `memory`, and then a perceptron on each step."""

    _attentions = ("self_attn", "cross_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        cache: Any = None,
    ) -> Any:
        growing, fixed = (None, None) if cache is None else cache
        tgt, growing = self._attend(1, tgt, None, tgt_mask, growing)
        tgt, fixed = self._attend(2, tgt, memory, memory_mask, fixed)
        tgt = self._feed_forward(3, tgt)
        return tgt if cache is None else (tgt, (growing, fixed))

    def gen_cache(self, memory: Tensor) -> tuple[Any, Any]:
        fixed = self.cross_attn.gen_cache(memory, memory, MultiHeadAttention.StaticCache)
        return self.self_attn.gen_cache(memory), fixed
