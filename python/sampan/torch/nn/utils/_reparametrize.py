"""Hooks that compute a module's weight from other parameters before each call."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from sampan._generated import ops
from sampan.torch._lifting import lift
from sampan.torch.nn.parameter import Parameter

if TYPE_CHECKING:
    from sampan.torch.nn.modules.module import Module

__all__ = ["remove_spectral_norm", "remove_weight_norm", "spectral_norm", "weight_norm"]

AnyModule = TypeVar("AnyModule", bound="Module")

_lengths = lift(ops.weight_lengths)


@dataclass
class _WeightNorm:
    name: str
    axis: int | None
    parts = ("g", "v")

    def __call__(self, module: Module, inputs: object = None) -> None:
        g, v = (getattr(module, f"{self.name}_{part}") for part in self.parts)
        lengths = g if self.axis is None else g.flatten()
        setattr(module, self.name, lift(ops.weight_of_lengths)(v, lengths, self.axis))


@dataclass
class _SpectralNorm:
    name: str
    axis: int
    iterations: int
    eps: float
    parts = ("orig", "u", "v")

    def __call__(self, module: Module, inputs: object = None) -> None:
        tensors = (getattr(module, f"{self.name}_{part}") for part in self.parts)
        steps = self.iterations if module.training and inputs is not None else 0
        weight = lift(ops.spectrally_normalized)(*tensors, self.axis, steps, self.eps)
        setattr(module, self.name, weight)


def _plain_weight(op: str, module: Module, name: str) -> Any:
    if (weight := module._parameters.get(name)) is None:
        raise RuntimeError(f"{op}: the module has no parameter {name!r}, or it is normalized")
    return weight


def weight_norm(module: AnyModule, name: str = "weight", dim: int | None = 0) -> AnyModule:
    """Trains a weight as its direction `name_v` and its lengths `name_g`: one for each position
    along `dim`, or a single one for None or -1."""
    weight = _plain_weight("weight_norm", module, name).detach()
    hook = _WeightNorm(name, None if dim in (None, -1) else range(weight.ndim)[dim or 0])
    shape = [size if axis == hook.axis else 1 for axis, size in enumerate(weight.shape)]
    lengths = _lengths(weight, hook.axis).reshape([] if hook.axis is None else shape)
    delattr(module, name)
    module.register_parameter(f"{name}_g", Parameter(lengths))
    module.register_parameter(f"{name}_v", Parameter(weight))
    hook(module)
    module.register_forward_pre_hook(hook)
    return module


def spectral_norm(
    module: AnyModule,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> AnyModule:
    """Trains a weight as `name_orig`, and divides it by its largest singular value. `dim` is the
    axis of the outputs."""
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations must be positive, got {n_power_iterations}")
    weight = _plain_weight("spectral_norm", module, name)
    axis = int(getattr(module, "transposed", False)) if dim is None else dim
    delattr(module, name)
    module.register_parameter(f"{name}_orig", weight)
    setattr(module, name, weight.detach())
    for part, size in (("u", weight.shape[axis]), ("v", weight.numel() // weight.shape[axis])):
        vector = weight.new_empty(size).normal_()
        module.register_buffer(f"{name}_{part}", vector / _lengths(vector))
    module.register_forward_pre_hook(_SpectralNorm(name, axis, n_power_iterations, eps))
    return module


def _remove(kind: type[_WeightNorm | _SpectralNorm], module: AnyModule, name: str) -> AnyModule:
    for number, (hook, *_) in module._forward_pre_hooks.items():
        if isinstance(hook, kind) and hook.name == name:
            hook(module)
            for part in hook.parts:
                delattr(module, f"{name}_{part}")
            setattr(module, name, Parameter(getattr(module, name)))
            del module._forward_pre_hooks[number]
            return module
    raise ValueError(f"{name!r} of {type(module).__name__} is not normalized in that way")


def remove_weight_norm(module: AnyModule, name: str = "weight") -> AnyModule:
    """Makes the weight a plain parameter again, with the value that it has reached."""
    return _remove(_WeightNorm, module, name)


def remove_spectral_norm(module: AnyModule, name: str = "weight") -> AnyModule:
    """Makes the weight a plain parameter again, with the value that it has reached."""
    return _remove(_SpectralNorm, module, name)
