"""All parameters as one vector, and back."""

from collections.abc import Iterable
from typing import Any

from sampan.nn.utils import _vector
from sampan.torch._lifting import FUNCTIONS, lift

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Any]) -> Any:
    return FUNCTIONS["cat"]([parameter.reshape(-1) for parameter in parameters])


def vector_to_parameters(vec: Any, parameters: Iterable[Any]) -> None:
    """Fills the parameters in turn from the start of `vec`."""
    lift(_vector.vector_to_parameters)(vec, [*parameters])
