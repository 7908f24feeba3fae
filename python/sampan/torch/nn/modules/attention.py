"""Attention with several heads."""

from typing import Any

import sampan as paddle
from sampan._generated import ops
from sampan.nn._multihead import attend
from sampan.torch._lifting import FUNCTIONS, lift, made_by, unwrap
from sampan.torch.nn import init
from sampan.torch.nn.modules.linear import NonDynamicallyQuantizableLinear
from sampan.torch.nn.modules.module import Module
from sampan.torch.nn.parameter import Parameter

__all__ = ["MultiheadAttention"]

Mask = paddle.Tensor | None


class MultiheadAttention(Module):
    """Attention among [steps, batch, features] tensors, or with `batch_first` the other way round.

    A bool mask is true where a key is hidden, and a float one is added to the scores.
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
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if min(embed_dim, num_heads) <= 0 or embed_dim % num_heads:
            error = AssertionError if min(embed_dim, num_heads) > 0 else ValueError
            raise error(f"MultiheadAttention: {num_heads} heads cannot share {embed_dim} features")
        self.embed_dim, self.kdim, self.vdim = embed_dim, kdim or embed_dim, vdim or embed_dim
        self.num_heads, self.head_dim = num_heads, embed_dim // num_heads
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first

        def add(name: str, is_wanted: bool, *shape: int) -> None:
            zeros = FUNCTIONS["zeros"](shape, device=device, dtype=dtype) if is_wanted else None
            self.register_parameter(name, None if zeros is None else Parameter(zeros))

        is_packed = self.kdim == self.vdim == embed_dim
        add("in_proj_weight", is_packed, 3 * embed_dim, embed_dim)
        for name, size in zip("qkv", (embed_dim, self.kdim, self.vdim), strict=True):
            add(f"{name}_proj_weight", not is_packed, embed_dim, size)
        add("in_proj_bias", bias, 3 * embed_dim)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        add("bias_k", add_bias_kv, 1, 1, embed_dim)
        add("bias_v", add_bias_kv, 1, 1, embed_dim)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name, parameter in self.named_parameters(recurse=False):
            if name == "in_proj_bias":
                init.zeros_(parameter)
                init.zeros_(self.out_proj.bias)
            else:
                (init.xavier_normal_ if "bias" in name else init.xavier_uniform_)(parameter)

    @lift
    def forward(
        self,
        query: paddle.Tensor,
        key: paddle.Tensor,
        value: paddle.Tensor,
        key_padding_mask: Mask = None,
        need_weights: bool = True,
        attn_mask: Mask = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[paddle.Tensor, paddle.Tensor | None]:
        """The result and the weights. `is_causal` promises that `attn_mask` hides later keys."""
        if is_causal and attn_mask is None:
            raise RuntimeError("MultiheadAttention: is_causal is only a hint; give attn_mask too")
        self._check_shapes(query, key, value, key_padding_mask, attn_mask)
        own = {name: unwrap(parameter) for name, parameter in self._parameters.items()}
        packed, bias = own["in_proj_weight"], own["in_proj_bias"]
        weights = (
            [own[f"{x}_proj_weight"] for x in "qkv"] if packed is None else ops.chunk(packed, 3)
        )
        biases = [None] * 3 if bias is None else ops.chunk(bias, 3)
        result, scores = attend(
            self,
            (query, key, value),
            [
                *zip(weights, biases, strict=True),
                unwrap((self.out_proj.weight, self.out_proj.bias)),
            ],
            (own["bias_k"], own["bias_v"]),
            key_padding_mask,
            need_weights,
            attn_mask,
            average_attn_weights,
        )
        if scores is not None:
            made_by("MeanBackward1" if average_attn_weights else "ViewBackward0", scores)
        return made_by(
            "TransposeBackward0" if self.batch_first else "ViewBackward0", result
        ), scores

    def _check_shapes(self, query: Any, key: Any, value: Any, padding: Mask, mask: Mask) -> None:
        """Masks are reshaped later, which would let one with its axes swapped through."""
        q, k, v = shapes = [ops.shape_of(x) for x in (query, key, value)]
        features = [self.embed_dim, self.kdim, self.vdim]
        if {*map(len, shapes)} not in ({2}, {3}) or [shape[-1] for shape in shapes] != features:
            raise RuntimeError(
                f"MultiheadAttention: query, key and value need 2 axes or 3, which end in "
                f"{features} features, got {shapes}"
            )
        steps = int(self.batch_first and len(q) == 3)
        batch = [q[1 - steps]] if len(q) == 3 else []
        if k[:-1] != v[:-1] or (batch and k[1 - steps] != batch[0]):
            raise RuntimeError(f"MultiheadAttention: the batches or the keys differ in {shapes}")
        scores = [q[steps], k[steps]]
        for name, given, allowed in (
            ("key_padding_mask", padding, [[*batch, k[steps]]]),
            ("attn_mask", mask, [scores, [self.num_heads * (batch or [1])[0], *scores]]),
        ):
            if given is not None and ops.shape_of(given) not in allowed:
                wanted = " or ".join(map(str, allowed))
                raise RuntimeError(f"{name} must have the shape {wanted}, got {[*given.shape]}")
            if given is not None and given.is_integer():
                raise RuntimeError(f"{name} must be of bool or float, got {given.dtype.value}")
