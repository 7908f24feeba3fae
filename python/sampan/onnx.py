"""Models in ONNX's format."""

from sampan._models.reading import load

__all__ = ["load"]
