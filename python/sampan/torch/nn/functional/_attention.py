"""Attention."""

from sampan import Tensor
from sampan._generated import ops
from sampan.torch.nn.functional._arguments import lifted

__all__ = ["scaled_dot_product_attention"]


def _as_four_axes(x: Tensor, leading: list[int]) -> Tensor:
    """[batch, heads, steps, size], where the axes before the heads broadcast to `leading`."""
    shape = ops.shape_of(x)
    if len(shape) == 4 and shape[:1] == leading:
        return x
    return ops.flatten(ops.expand(x, [1, *leading, *[1, 1, 1, *shape][-3:]]), 0, -4)


@lifted("ScaledDotProductFlashAttentionForCpuBackward0")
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
    """Attention among [..., heads, steps, size] tensors. A bool mask is false at a hidden key."""
    shapes = [ops.shape_of(x) for x in (query, key, value)]
    if min(map(len, shapes)) < 2:
        raise RuntimeError(f"scaled_dot_product_attention: 2 or more axes are needed, got {shapes}")
    leading = shapes[0][:-3]
    for shape in shapes[1:]:
        if shape[:-3] != leading:
            leading = list(ops.broadcast_shape(leading, shape[:-3]))
    q, k, v = (ops.swapaxes(_as_four_axes(x, leading), 1, 2) for x in (query, key, value))
    heads = [shape[-3] if len(shape) > 2 else 1 for shape in shapes]
    if not enable_gqa and heads[0:2] != heads[1:3] and 1 in heads:
        q, k, v = (ops.expand(x, [-1, -1, max(heads), -1]) for x in (q, k, v))
    if attn_mask is not None and len(leading) > 1:
        attn_mask = _as_four_axes(attn_mask, leading)
    result = ops.scaled_dot_product_attention(
        q, k, v, attn_mask, dropout_p, is_causal, True, None, scale, enable_gqa
    )
    result = ops.swapaxes(result, 1, 2)
    rank = max(map(len, shapes))
    return result if rank == 4 else result.reshape([*leading, *result.shape[1:]][-rank:])
