"""Linear and bilinear maps."""

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by
from sampan.torch.nn.functional._arguments import check_same_dtype, lifted, shape_of

__all__ = ["bilinear", "linear"]


@lift
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`weight` is [out_features, in_features]."""
    shape = shape_of("linear", input)
    try:
        result = ops.linear(input, ops.t(weight), bias)
    except ValueError:
        check_same_dtype("linear", input, weight)
        if shape[-1:] == weight.shape[-1:]:
            raise
        raise RuntimeError(
            f"linear: the shapes cannot be multiplied: the input is {shape}, and the "
            f"weight {list(weight.shape)} takes {weight.shape[-1]} features"
        ) from None
    if len(shape) == 2:
        return made_by("MmBackward0" if bias is None else "AddmmBackward0", result)
    is_lone = len(shape) == 1 and bias is None
    return made_by("SqueezeBackward4" if is_lone else "UnsafeViewBackward0", result)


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
