"""Linear and bilinear maps."""

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by
from sampan.torch.nn.functional._arguments import check_same_dtype, lifted

__all__ = ["bilinear", "linear"]


def _node_with_bias(result: Tensor) -> str:
    return "AddmmBackward0" if result.ndim == 2 else "UnsafeViewBackward0"


def _node_without_bias(result: Tensor) -> str:
    return {1: "SqueezeBackward4", 2: "MmBackward0"}.get(result.ndim, "UnsafeViewBackward0")


@lift
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`weight` is [out_features, in_features]."""
    if not isinstance(input, Tensor):
        raise TypeError(f"linear: expected a tensor, got {type(input).__name__}")
    try:
        result = ops.linear(input, ops.t(weight), bias)
    except ValueError:
        check_same_dtype("linear", input, weight)
        if input.shape[-1:] == weight.shape[-1:]:
            raise
        raise RuntimeError(
            f"linear: the shapes cannot be multiplied: the input is {list(input.shape)}, and the "
            f"weight {list(weight.shape)} takes {weight.shape[-1]} features"
        ) from None
    return made_by(_node_without_bias if bias is None else _node_with_bias, result)


@lifted("AddBackward0")
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`weight` is [out_features, in1_features, in2_features]."""
    leading = input1.shape[:-1]
    if leading != input2.shape[:-1]:
        got = f"{list(input1.shape)} and {list(input2.shape)}"
        raise RuntimeError(f"bilinear: the inputs may differ only in their last size, got {got}")
    rows1, rows2 = (ops.flatten(ops.unsqueeze(x, 0), 0, -2) for x in (input1, input2))
    result = ops.bilinear(rows1, rows2, weight, bias).reshape([*leading, weight.shape[0]])
    return made_by("ViewBackward0", result) if bias is None else result
