"""Paddle's lists of the ops that run in 16 bits (white), and in 32 (black)."""

from collections.abc import Collection
from functools import cache

from sampan._functions.autocast import FLOAT32, LOWER, WIDEST, letters_of
from sampan._generated.schemas import SCHEMAS

_WHITE = """
    conv1d conv2d einsum linear matmul mm multi_head_attention scaled_dot_product_attention
    """
#: Their gradients are imprecise or slow in 16 bits, so they are black even in O2.
_ALWAYS_BLACK = "embedding interpolate scatter"
_BLACK = """
    acos asin atanh cosh erfinv exp expm1 log log10 log2 pow reciprocal rsqrt sinh square tan
    cumprod cumsum dist matrix_norm mean norm prod renorm sum vector_norm group_norm layer_norm
    cosine_similarity log_softmax normalize softmax softmin softplus tanhshrink
    binary_cross_entropy_with_logits cross_entropy hsigmoid_loss l1_loss log_loss
    margin_cross_entropy mse_loss nll_loss smooth_l1_loss softmax_with_cross_entropy
    square_error_cost triplet_margin_loss
    """
#: These copy a tensor, or ask about its shape or dtype, and a cast would change their meaning.
_NEVER_CAST = """
    assign astype cast clone common_dtype contiguous dequantize_weight empty_like expand_as
    full_like index is_empty new_full new_ones new_zeros numel ones_like quantize_weight rand_like
    randint_like randn_like rank shape view view_as view_dtype zeros_like
    """
#: Custom lists name Paddle's kernels. Those that have another name here stand for these ops.
_KERNELS = {
    "bicubic_interp": "interpolate",
    "bilinear_interp": "interpolate",
    "conv2d": "conv1d conv2d",
    "cos_sim": "cosine_similarity",
    "cross_entropy2": "cross_entropy",
    "cross_entropy_with_softmax": "cross_entropy softmax_with_cross_entropy",
    "depthwise_conv2d": "conv1d conv2d",
    "elementwise_add": "add",
    "elementwise_div": "divide",
    "elementwise_max": "maximum",
    "elementwise_min": "minimum",
    "elementwise_mul": "multiply",
    "elementwise_pow": "pow",
    "elementwise_sub": "subtract",
    "flash_attn": "scaled_dot_product_attention",
    "flatten_contiguous_range": "flatten",
    "huber_loss": "smooth_l1_loss",
    "linear_interp": "interpolate",
    "lookup_table": "embedding",
    "matmul": "linear matmul mm",
    "nearest_interp": "interpolate",
    "p_norm": "norm vector_norm",
    "pool2d": "adaptive_avg_pool2d avg_pool2d max_pool2d",
    "reduce_max": "max",
    "reduce_mean": "mean",
    "reduce_min": "min",
    "reduce_prod": "prod",
    "reduce_sum": "sum",
    "reshape2": "reshape",
    "sigmoid_cross_entropy_with_logits": "binary_cross_entropy_with_logits",
    "softmax_with_cross_entropy": "cross_entropy softmax_with_cross_entropy",
    "transpose2": "transpose",
    "trilinear_interp": "interpolate",
}


def _ops_of(kernels: Collection[str]) -> set[str]:
    """Fused kernels and those that span processes have no op here, so a program cannot run one."""
    names = (name.removesuffix("_v2") for name in kernels if not name.startswith(("fused_", "c_")))
    return {op for name in names for op in _KERNELS.get(name, name).split()}


@cache
def letters(level: str, white: frozenset[str], black: frozenset[str], use_promote: bool) -> str:
    lowered, widened = _ops_of(white), _ops_of(black)
    if both := lowered & widened:
        raise ValueError(f"auto_cast: {', '.join(sorted(both))} cannot be on both lists")
    other = FLOAT32 if level == "OD" else WIDEST if use_promote or level == "O1" else LOWER
    casts = {
        op.name: other
        for op in SCHEMAS
        if next(iter(op.parameters.values()), "") in ("Tensor", "Tensors", "Operand")
    }
    for name in _NEVER_CAST.split():
        casts.pop(name, None)
    for names, letter in (
        (_WHITE.split(), LOWER),
        (_ALWAYS_BLACK.split(), FLOAT32),
        (_BLACK.split() if level == "O1" else (), FLOAT32),
        (lowered, LOWER),
        (widened, FLOAT32),
    ):
        casts.update(dict.fromkeys(names, letter))
    return letters_of(casts)
