"""The parameters that several families of layers have in common."""

import math
from collections.abc import Sequence
from typing import Any

from sampan.torch._lifting import FUNCTIONS
from sampan.torch.nn import init
from sampan.torch.nn.modules.module import Module
from sampan.torch.nn.parameter import Parameter


def add_parameter(
    module: Module, name: str, shape: Sequence[int], device: Any, dtype: Any, wanted: bool = True
) -> None:
    """Adds a parameter whose elements are yet to be set, or None unless it is `wanted`."""
    made = Parameter(FUNCTIONS["empty"](shape, device=device, dtype=dtype)) if wanted else None
    module.register_parameter(name, made)


def reset_by_fan_in(weight: Any, bias: Any) -> None:
    """Draws both within 1 / sqrt(fan_in) of 0."""
    fan_in = math.prod(weight.shape[1:])
    init.kaiming_uniform_(weight, a=math.sqrt(5))
    if bias is not None:
        bound = 1 / math.sqrt(fan_in) if fan_in else 0
        init.uniform_(bias, -bound, bound)


def reset_to_identity(weight: Any, bias: Any = None) -> None:
    """The scale and the shift of a normalisation."""
    if weight is not None:
        init.ones_(weight)
    if bias is not None:
        init.zeros_(bias)
