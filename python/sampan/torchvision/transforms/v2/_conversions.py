"""Changes of an image's type."""

from __future__ import annotations

from typing import Any

from sampan import torch
from sampan._bridge.arrays import is_numpy
from sampan.torchvision.transforms import functional as first
from sampan.torchvision.transforms.v2 import functional
from sampan.torchvision.transforms.v2._transform import Transform, is_plain_tensor
from sampan.torchvision.tv_tensors import Image
from sampan.vision.image import is_picture

__all__ = [
    *("RGB", "ConvertImageDtype", "Identity", "PILToTensor", "ToDtype", "ToImage", "ToPILImage"),
    *("ToPureTensor", "ToTensor"),
]


class ToImage(Transform):
    """A tensor, Pillow's image or an array as an `Image`, with its values unchanged."""

    def _takes(self, value: object) -> bool:
        return is_plain_tensor(value) or is_picture(value) or is_numpy(value)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.to_image(inpt)


class ToDtype(Transform):
    """Casts a tensor. With `scale`, white stays white."""

    def __init__(self, dtype: Any, scale: bool = False) -> None:
        super().__init__()
        if not isinstance(dtype, torch.dtype):
            raise ValueError(f"{type(self).__name__}: give one dtype, got {dtype!r}")
        self.dtype, self.scale = dtype, scale

    def _takes(self, value: object) -> bool:
        return isinstance(value, torch.Tensor)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.to_dtype(inpt, self.dtype, self.scale)


class ConvertImageDtype(ToDtype):
    """`ToDtype` with `scale`."""

    def __init__(self, dtype: Any = torch.float32) -> None:
        super().__init__(dtype, True)

    def extra_repr(self) -> str:
        return ""


class ToTensor(Transform):
    """Pillow's image or an array as a plain tensor. Pixels of uint8 are scaled to [0, 1]."""

    def _takes(self, value: object) -> bool:
        return is_picture(value) or is_numpy(value)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return first.to_tensor(inpt)


class PILToTensor(Transform):
    """Pillow's image as a plain tensor, with its values unchanged."""

    def _takes(self, value: object) -> bool:
        return is_picture(value)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return first.pil_to_tensor(inpt)


class ToPILImage(Transform):
    """Pillow's image of a tensor in CHW or an array in HWC."""

    def __init__(self, mode: str | None = None) -> None:
        super().__init__()
        self.mode = mode

    def _takes(self, value: object) -> bool:
        return isinstance(value, torch.Tensor) or is_numpy(value)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return first.to_pil_image(inpt, self.mode)


class ToPureTensor(Transform):
    """An `Image` as a plain tensor."""

    def _takes(self, value: object) -> bool:
        return isinstance(value, Image)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return torch.Tensor(inpt)


class RGB(Transform):
    """A grey image in three channels."""

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.grayscale_to_rgb(inpt)


class Identity(Transform):
    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return inpt
