"""Hooks that compute a layer's weight from other parameters before each call."""

from dataclasses import dataclass
from typing import Any, TypeVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer.common import Linear
from sampan.nn.layer.layers import Layer

__all__ = ["remove_weight_norm", "spectral_norm", "weight_norm"]

AnyLayer = TypeVar("AnyLayer", bound=Layer)


@dataclass
class _WeightNorm:
    name: str
    axis: int | None

    def __call__(self, layer: Layer, inputs: object = None) -> None:
        v, g = (getattr(layer, f"{self.name}_{part}") for part in "vg")
        setattr(layer, self.name, ops.weight_of_lengths(v, g, self.axis))


@dataclass
class _SpectralNorm:
    name: str
    axis: int
    iterations: int
    eps: float

    def __call__(self, layer: Layer, inputs: object) -> None:
        weight, u, v = (getattr(layer, f"{self.name}_{part}") for part in ("orig", "u", "v"))
        steps = self.iterations if layer.training else 0
        setattr(
            layer, self.name, ops.spectrally_normalized(weight, u, v, self.axis, steps, self.eps)
        )


def _plain_weight(op: str, layer: Layer, name: str, dim: int | None) -> Any:
    if (weight := layer._parameters.get(name)) is None:
        error = RuntimeError if name in layer._buffers else KeyError
        raise error(f"{op}: the layer has no parameter {name!r}, or it is already normalized")
    if dim is not None and not -weight.ndim <= dim < weight.ndim:
        raise AssertionError(f"{op}: dim {dim} is not an axis of the shape {[*weight.shape]}")
    return weight


def _parameter_of(layer: Layer, value: Tensor) -> Any:
    # The draws that this wastes keep later ones equal to Paddle's.
    parameter = layer.create_parameter(value.shape, dtype=value.dtype)
    parameter.set_value(value)
    return parameter


def weight_norm(layer: AnyLayer, name: str = "weight", dim: int | None = 0) -> AnyLayer:
    """Trains a weight as its direction `name_v` and lengths `name_g`: one for each position along
    `dim`, or a single one for None or -1."""
    weight = _plain_weight("weight_norm", layer, name, dim)
    hook = _WeightNorm(name, None if dim == -1 else dim)
    delattr(layer, name)
    layer.add_parameter(f"{name}_v", _parameter_of(layer, weight))
    layer.add_parameter(f"{name}_g", _parameter_of(layer, ops.weight_lengths(weight, hook.axis)))
    hook(layer)
    layer.register_forward_pre_hook(hook)
    return layer


def remove_weight_norm(layer: AnyLayer, name: str = "weight") -> AnyLayer:
    """Makes the weight a plain parameter again, with the value that it has reached."""
    for number, (hook, *_) in layer._forward_pre_hooks.items():
        if isinstance(hook, _WeightNorm) and hook.name == name:
            hook(layer)
            setattr(layer, name, _parameter_of(layer, getattr(layer, name)))
            del layer._parameters[f"{name}_v"], layer._parameters[f"{name}_g"]
            del layer._forward_pre_hooks[number]
            return layer
    raise ValueError(f"remove_weight_norm: {name!r} of {type(layer).__name__} has no weight_norm")


def spectral_norm(
    layer: AnyLayer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> AnyLayer:
    """Trains a weight as `name_orig`, and divides it by its largest singular value. `dim` is the
    axis of the outputs."""
    if n_power_iterations <= 0:
        raise ValueError(
            f"spectral_norm: n_power_iterations must be positive, got {n_power_iterations}"
        )
    if dim is None:
        is_transposed = any(cls.__name__.endswith("DTranspose") for cls in type(layer).__mro__)
        dim = int(is_transposed or isinstance(layer, Linear))
    weight = _plain_weight("spectral_norm", layer, name, dim)
    for part, size in (("u", weight.shape[dim]), ("v", weight.size // weight.shape[dim])):
        vector = layer.create_parameter([size], dtype=weight.dtype).detach().normal_()
        layer.register_buffer(f"{name}_{part}", vector / ops.weight_lengths(vector))
    delattr(layer, name)
    layer.add_parameter(f"{name}_orig", weight)
    setattr(layer, name, weight.clone())
    layer.register_forward_pre_hook(_SpectralNorm(name, dim, n_power_iterations, eps))
    return layer
