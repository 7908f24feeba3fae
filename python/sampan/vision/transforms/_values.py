"""From pixels to what a network takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan._dtype import DType
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision._picture import is_picture
from sampan.vision.transforms._planes import Image, planes, require_choice, size_of

__all__ = ["normalize", "to_tensor"]

_CHANNELS = {"CHW": [-1, 1, 1], "HWC": [1, 1, -1]}


def to_tensor(pic: Image, data_format: str = "CHW") -> Tensor:
    """The image as a tensor. Pixels of uint8 become float32 in [0, 1], unless in a tensor."""
    require_choice("to_tensor", "data_format", data_format.upper(), _CHANNELS, ValueError)
    if isinstance(pic, Tensor):
        x = pic
    elif (x := planes("to_tensor", pic)).dtype is DType.uint8:
        x = ops.divide(ops.astype(x, DType.float32), 255)
    elif is_picture(pic) and pic.mode == "1":
        x = ops.astype(x, DType.float32)
    return x if data_format.upper() == "CHW" else ops.transpose(x, [1, 2, 0])


def normalize(
    img: Image,
    mean: Sequence[float] | float,
    std: Sequence[float] | float,
    data_format: str = "CHW",
    to_rgb: bool = False,
) -> Image:
    """(img - mean) / std, by channel. One of Pillow's images becomes a float32 array."""
    require_choice("normalize", "data_format", data_format.upper(), _CHANNELS, ValueError)
    shape = _CHANNELS[data_format.upper()]
    make: Any
    if isinstance(img, Tensor):
        size_of("normalize", img)
        img = img if img.is_floating_point() else ops.astype(img, "float32")
        make, dtype = ops.to_tensor, img.dtype.value
    else:
        import numpy as np

        make, dtype = np.array, "float32"
        img = np.asarray(img, dtype if is_picture(img) else None)
    shift, scale = make(mean, dtype).reshape(shape), make(std, dtype).reshape(shape)
    if to_rgb and img.ndim > 2:
        img = img[..., ::-1] if shape[-1] == -1 else img[..., ::-1, :, :]
    try:
        return (img - shift) / scale
    except ValueError:
        raise ValueError(
            f"normalize: mean and std must have a number for each channel, got {mean} and {std} "
            f"for an image of shape {list(img.shape)}, read as {data_format}"
        ) from None
