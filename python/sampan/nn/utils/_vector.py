from collections.abc import Iterable

from sampan._generated import ops
from sampan._tensor import Tensor

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Tensor], name: str | None = None) -> Tensor:
    """A new leaf with the elements of all the parameters, end to end."""
    return ops.concat([p.detach().flatten() for p in parameters]).requires_grad_()


def vector_to_parameters(
    vec: Tensor, parameters: Iterable[Tensor], name: str | None = None
) -> None:
    """Fills the parameters in turn from the start of `vec`."""
    if vec.ndim != 1:
        raise AssertionError(f"vector_to_parameters: vec must be 1-D, got {[*vec.shape]}")
    parameters = [*parameters]
    sizes = [p.size for p in parameters]
    if (spare := len(vec) - sum(sizes)) < 0:
        raise ValueError(f"vector_to_parameters: vec needs {sum(sizes)} elements, got {len(vec)}")
    for parameter, part in zip(parameters, ops.split(vec.detach(), [*sizes, spare]), strict=False):
        ops.set_data(parameter, part.reshape(parameter.shape))
