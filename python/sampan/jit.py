"""Paddle compiles functions to static graphs here. Sampan runs them as they are written."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from sampan._export import specs, tracing
from sampan._models import reading
from sampan._models.layer import TranslatedLayer
from sampan._modules.missing import no_export

__all__ = [
    "TranslatedLayer",
    "enable_to_static",
    "ignore_module",
    "load",
    "not_to_static",
    "save",
    "to_static",
]


def to_static(
    function: Callable[..., Any] | None = None,
    input_spec: object = None,
    build_strategy: object = None,
    backend: str | None = "CINN",
    **kwargs: object,
) -> Any:
    """It goes on running eagerly, and keeps `input_spec` for `save`.

    Without one, it keeps the shapes of its latest call. The other arguments only guide a compiler.
    """
    if function is not None and not callable(function):
        raise TypeError(f"to_static: expected a function or a layer, got {type(function).__name__}")
    if kwargs.get("property"):
        raise no_export("to_static(property=True)")
    if function is None:
        return partial(to_static, input_spec=input_spec)
    return specs.remembering(function, input_spec)


def not_to_static(func: Callable[..., Any] | None = None) -> Any:
    """The function itself."""
    return not_to_static if func is None else func


def enable_to_static(enable_to_static_bool: bool) -> None:
    """Either way, functions run as they are written."""


def ignore_module(modules: list[object]) -> None:
    """No module is compiled, so there is none to exempt."""


def save(
    layer: Callable[..., Any],
    path: str | os.PathLike[str],
    input_spec: object = None,
    *,
    with_hook: bool = True,
    combine_params: bool = True,
    clip_extra: bool = True,
) -> None:
    """Writes `path`.onnx. An op that ONNX lacks stays in it as Sampan's, and only Sampan runs that.

    Hooks always run, the weights are always in one file, and there is nothing extra to clip.
    """
    if not (with_hook and combine_params):
        raise NotImplementedError("jit.save: with_hook and combine_params cannot be turned off")
    if isinstance(layer, TranslatedLayer):
        layer.save(f"{os.fspath(path)}.onnx")
    else:
        tracing.export("jit.save", layer, path, input_spec, is_standard=False)


def load(path: str | os.PathLike[str]) -> TranslatedLayer:
    """The model that `save` wrote under this prefix, in Sampan or in Paddle 3, as a layer."""
    return reading.load_prefix(path)
