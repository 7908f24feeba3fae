"""Image files as tensors."""

from sampan.torchvision.io.image import *  # noqa: F403
