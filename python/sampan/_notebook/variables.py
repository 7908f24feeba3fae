"""Finds the tensors among the learner's variables, without running any of the learner's code."""

import math
import sys
from collections.abc import Mapping
from typing import Any

from sampan._bridge.transport import transport
from sampan._generated import ops
from sampan._tensor import Tensor


def is_instance(value: object, module: str, name: str) -> bool:
    """Nothing belongs to a class whose module is not loaded, so this imports nothing."""
    return issubclass(type(value), getattr(sys.modules.get(module), name, ()))


def is_layer(value: object) -> bool:
    return is_instance(value, "sampan.nn", "Layer")


def tensor_in(value: Any) -> Tensor | None:
    """The value if it is Paddle's tensor, or the one inside it if it is PyTorch's."""
    if is_instance(value, "sampan.torch", "Tensor"):
        value = sys.modules["sampan.torch._lifting"].unwrap(value)
    return value if issubclass(type(value), Tensor) else None


def size_in_bytes(tensor: Tensor) -> int:
    return math.prod(ops.shape_of(tensor)) * ops.element_size(tensor)


def tensor_names(variables: Mapping[str, object]) -> dict[int, str]:
    """The first variable that holds each tensor, by the tensor's id."""
    found = ((tensor_in(value), name) for name, value in reversed(list(variables.items())))
    return {ops.tensor_id(tensor): name for tensor, name in found if tensor is not None}


def live_tensors(variables: Mapping[str, Any]) -> dict[str, object]:
    named: list[dict[str, object]] = []
    for name, value in list(variables.items()):
        if (tensor := tensor_in(value)) is not None:
            shape, dtype, size = ops.shape_of(tensor), tensor.dtype.value, size_in_bytes(tensor)
            named.append({"name": name, "shape": shape, "dtype": dtype, "bytes": size})
        elif is_layer(value):
            size = sum(map(size_in_bytes, parameters_of(value, set())))
            named.append(
                {"name": name, "shape": None, "dtype": type(value).__name__, "bytes": size}
            )
    return {"named": named, "count": transport.tensors(), "bytes": ops.bytes_in_use()}


def layer_members(layer: object) -> dict[str, Any]:
    """What a layer keeps apart from its attributes. One that is half built may have nothing."""
    tables = (vars(layer).get(table, {}) for table in ("_parameters", "_buffers", "_sub_layers"))
    return {name: member for table in tables for name, member in table.items()}


def parameters_of(layer: object, seen: set[int]) -> list[Tensor]:
    found = []
    for member in layer_members(layer).values():
        if id(member) not in seen:
            seen.add(id(member))
            if is_layer(member):
                found += parameters_of(member, seen)
            elif is_instance(member, "sampan.nn._parameter", "Parameter"):
                found.append(member)
    return found
