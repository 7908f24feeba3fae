"""The tensor that says it is an image, by which `transforms.v2` tells it from a label."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sampan import torch
from sampan.torchvision._pixels import pil_to_tensor
from sampan.vision.image import is_picture

__all__ = ["Image"]


def _as_image(tensor: Any) -> Image:
    image = object.__new__(Image)
    image._inner = tensor._inner
    return image


def _keeping_class(name: str) -> Callable[..., Image]:
    def method(self: Image, *args: Any, **kwargs: Any) -> Image:
        result = getattr(torch.Tensor, name)(self, *args, **kwargs)
        return self if result is self else _as_image(result)

    return method


class Image(torch.Tensor):
    """A tensor in [..., C, H, W]. Most ops on it give plain tensors."""

    def __init__(
        self, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: bool | None = None
    ) -> None:
        data = pil_to_tensor(data) if is_picture(data) else data
        tensor = torch.as_tensor(data, dtype=dtype, device=device)
        if tensor.ndim < 2:
            raise ValueError(f"Image: an image has at least 2 axes, got {list(tensor.shape)}")
        if requires_grad is not None:
            tensor = tensor.requires_grad_(requires_grad)
        self._inner = (tensor.unsqueeze(0) if tensor.ndim == 2 else tensor)._inner

    clone, detach, to = map(_keeping_class, ("clone", "detach", "to"))

    def __repr__(self) -> str:
        text: str = super().__repr__().removeprefix("tensor").removesuffix(")")
        return "Image" + text.replace("\n ", "\n") + ", )"

    def __reduce__(self) -> tuple[Any, ...]:
        return Image, (torch.Tensor(self),)
