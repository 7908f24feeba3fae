"""Complex numbers and their parts."""

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import offer, offer_all
from sampan.torch._promotion import as_inexact, same_dtype


@offer("real", method=False)
def real(input: Tensor) -> Tensor:
    return ops.real(input) if input.is_complex() else input


@offer("imag", method=False)
def imag(input: Tensor) -> Tensor:
    if not input.is_complex():
        raise RuntimeError(f"imag: the tensor must be complex, got {input.dtype.value}")
    return ops.imag(input)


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
        "view_as_complex": lambda input: ops.as_complex(input),
        "view_as_real": lambda input: ops.as_real(input),
    },
    method=False,
)
