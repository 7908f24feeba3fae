"""Complex numbers and their parts."""

from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import offer, offer_all
from sampan.torch._promotion import as_inexact, promote, same_dtype
from sampan.torch._types import DTYPES


def _need_complex(name: str, input: Tensor) -> None:
    if not input.is_complex():
        raise RuntimeError(f"{name}: the tensor must be complex, got {input.dtype.value}")


@offer("view_as_real", method=False)
def _view_as_real(input: Tensor) -> Tensor:
    """A copy if it needs a gradient, since none passes through a view in another dtype."""
    _need_complex("view_as_real", input)
    if not input.stop_gradient:
        return ops.as_real(input)
    return ops.view_dtype(input[..., None], DTYPES[input.dtype.value].to_real())


@offer("view_as_complex", method=False)
def _view_as_complex(input: Tensor) -> Tensor:
    """A copy if it needs a gradient, or has gaps."""
    is_aligned = input.is_contiguous() and input.offset % (2 * input.itemsize) == 0
    if not input.stop_gradient or not is_aligned or input.shape[-1:] != [2]:
        return ops.as_complex(input)
    return ops.view_dtype(input, DTYPES[input.dtype.value].to_complex())[..., 0]


@offer("real", method=False)
def real(input: Tensor) -> Any:
    return _view_as_real(input)[..., 0] if input.is_complex() else input


@offer("imag", method=False)
def imag(input: Tensor) -> Any:
    _need_complex("imag", input)
    return _view_as_real(input)[..., 1]


def set_real(input: Tensor, value: Any) -> None:
    input[...] = ops.complex(*promote(value, imag(input))) if input.is_complex() else value


def set_imag(input: Tensor, value: Any) -> None:
    _need_complex("imag", input)
    input[...] = ops.complex(*promote(real(input), value))


@offer("conj")
def conj(input: Tensor) -> Tensor:
    """A copy, where PyTorch sets a flag on a view. So there is never a flag to resolve."""
    return ops.conj(input) if input.is_complex() else input


offer("conj_physical", in_place=True)(lambda input: conj(input))
offer_all(
    {
        "resolve_conj resolve_neg": lambda input: input,
        "is_conj is_neg": lambda input: False,
        "angle": lambda input: ops.angle(as_inexact(input)),
        "adjoint": lambda input: conj(input.mT),
    }
)
offer_all(
    {
        "complex": lambda real, imag: ops.complex(*same_dtype("complex", real, imag)),
        "polar": lambda abs, angle: ops.polar(*same_dtype("polar", abs, angle)),
    },
    method=False,
)
