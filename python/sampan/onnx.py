"""Models in ONNX's format."""

import os
import warnings
from collections.abc import Callable
from typing import Any

from sampan._export import tracing
from sampan._models.reading import load

__all__ = ["export", "load"]

_OPSET = 18


def export(
    layer: Callable[..., Any],
    path: str | os.PathLike[str],
    input_spec: object = None,
    opset_version: int = _OPSET,
) -> None:
    """Writes `path`.onnx, with none but ONNX's own operators."""
    if opset_version > _OPSET:
        raise ValueError(f"onnx.export: the highest opset_version is {_OPSET}, got {opset_version}")
    if opset_version < _OPSET:
        warnings.warn(
            f"onnx.export: opset_version {opset_version} is raised to {_OPSET}", stacklevel=2
        )
    tracing.export("onnx.export", layer, path, input_spec, is_standard=True)
