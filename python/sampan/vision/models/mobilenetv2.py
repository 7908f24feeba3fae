"""MobileNet v2, under the name of Paddle's module."""

from sampan.vision.models._mobilenet import MobileNetV2, mobilenet_v2

__all__ = ["MobileNetV2", "mobilenet_v2"]
