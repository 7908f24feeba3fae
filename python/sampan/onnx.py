"""Models in ONNX's format."""

import os
from collections.abc import Callable
from typing import Any

from sampan._export import tracing
from sampan._models.reading import load

__all__ = ["export", "load"]


def export(
    layer: Callable[..., Any],
    path: str | os.PathLike[str],
    input_spec: object = None,
    opset_version: int = tracing.OPSET,
) -> None:
    """Writes `path`.onnx, with none but ONNX's own operators."""
    tracing.check_opset(opset_version)
    tracing.export("onnx.export", layer, path, input_spec, is_standard=True)
