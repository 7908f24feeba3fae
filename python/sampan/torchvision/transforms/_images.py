"""Lets the transforms of `sampan.vision` take the images that torchvision takes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeAlias

from sampan._generated import ops
from sampan.torch import Tensor
from sampan.torch._lifting import in_dialect, unwrap, wrap
from sampan.vision.image import is_picture

Image: TypeAlias = Any


def dimensions(op: str, img: Image) -> list[int]:
    """The channels, the height and the width. This is where anything but an image is refused."""
    if is_picture(img):
        return [len(img.getbands()), img.height, img.width]
    if isinstance(img, Tensor) and img.ndim >= 2:
        return [1, *img.shape][-3:]
    found = f"the shape {list(img.shape)}" if isinstance(img, Tensor) else type(img).__name__
    raise TypeError(f"{op}: an image must be Pillow's, or a tensor in [..., H, W], got {found}")


def on_images(body: Callable[..., Image]) -> Callable[..., Image]:
    """`body` is given one of Pillow's images, or one of Paddle's tensors in CHW or NCHW."""

    @wraps(body)
    def transform(img: Image, *args: Any, **kwargs: Any) -> Image:
        planes = dimensions(body.__name__, img)
        if is_picture(img):
            return body(img, *args, **kwargs)
        x, options = unwrap(img), {key: unwrap(value) for key, value in kwargs.items()}
        outer = img.shape[:-3]
        with in_dialect():
            if img.ndim in (3, 4):
                result = body(x, *unwrap(args), **options)
            else:
                result = body(ops.reshape(x, [math.prod(outer), *planes]), *unwrap(args), **options)
                is_one_plane = img.ndim == 2 and result.shape[1] == 1
                result = ops.reshape(result, [*outer, *result.shape[1 + is_one_plane :]])
        return img if result is x else wrap(result)

    return transform


def pair(op: str, name: str, value: Any) -> Any:
    """Two numbers, from one or two."""
    if not isinstance(value, Sequence):
        return value, value
    if len(value) not in (1, 2) or isinstance(value, str):
        raise ValueError(f"{op}: {name} must be one number or two, got {value!r}")
    return value if len(value) == 2 else (value[0], value[0])
