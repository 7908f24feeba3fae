"""MobileNet v1, under the name of Paddle's module."""

from sampan.vision.models._mobilenet import MobileNetV1, mobilenet_v1

__all__ = ["MobileNetV1", "mobilenet_v1"]
