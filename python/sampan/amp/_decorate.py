"""Casts a network's weights to 16 bits."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from sampan import nn
from sampan._bridge.dtype import DType
from sampan._functions.listed import listed
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.amp._casting import as_half

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

_BATCH_NORMS = (nn.BatchNorm, nn.BatchNorm1D, nn.BatchNorm2D, nn.BatchNorm3D, nn.SyncBatchNorm)
_OTHER_NORMS = (nn.LayerNorm, nn.InstanceNorm1D, nn.InstanceNorm2D, nn.InstanceNorm3D)


def _lower(model: nn.Layer, dtype: DType, excluded: list[Any]) -> None:
    norms = _BATCH_NORMS + (_OTHER_NORMS if dtype is DType.float16 else ())
    kinds = (*norms, *(each for each in excluded if isinstance(each, type)))
    layers = model.sublayers(include_self=True)
    kept = {
        inner
        for layer in layers
        if isinstance(layer, kinds) or layer in excluded
        for inner in layer.sublayers(include_self=True)
    }
    for layer in layers:
        if layer not in kept:
            layer._cast_own(dtype, floats_only=True)


def _saved_as(dtype: DType, state: dict[str, Any]) -> None:
    for key, x in state.items():
        if x.dtype is not dtype and x.is_floating_point():
            state[key] = ops.astype(ops.detach(x), dtype)
            state[key].name = x.name


def decorate(
    models: Any,
    optimizers: Any = None,
    level: str = "O1",
    dtype: DTypeLike = "float16",
    master_weight: bool | None = None,
    save_dtype: DTypeLike | None = None,
    master_grad: bool = False,
    excluded_layers: object = None,
) -> Any:
    """For "O2", casts the models in place, but for their norms and for `excluded_layers`.

    Those are layers or their classes. `state_dict` then gives floats of `save_dtype`. The result
    is the models, paired with the optimizers if there are any.
    """
    if level not in ("O1", "O2"):
        raise ValueError(f"decorate: level must be O1 or O2, got {level!r}")
    half, excluded = as_half("decorate", dtype), listed(excluded_layers)
    saved = None if save_dtype is None else as_dtype(save_dtype)
    if saved is not None and "float" not in saved.value:
        raise ValueError(f"decorate: save_dtype must be a float one, got {save_dtype!r}")
    for each in (*listed(models), *(each for each in excluded if not isinstance(each, type))):
        if not isinstance(each, nn.Layer):
            raise TypeError(f"decorate: expected a layer, got {type(each).__name__}")
    if level == "O2" and (master_weight is False or master_grad):
        raise NotImplementedError(
            "decorate: an optimizer always keeps float32 weights, and a gradient has its "
            "parameter's dtype; leave out master_weight and master_grad"
        )
    for model in listed(models):
        if level == "O2":
            _lower(model, half, excluded)
        if saved is None:
            continue
        for layer in model.sublayers(include_self=True):
            layer.register_state_dict_hook(partial(_saved_as, saved))
    for optimizer in listed(optimizers) if level == "O2" else ():
        if layout := getattr(optimizer, "_layout", None):
            layout.multi_precision = True
    return models if optimizers is None else (models, optimizers)
