"""From pixels to what a network takes. These run for every sample, so they call the core little."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan._bridge.dtype import DType
from sampan._bridge.wire import from_bytes
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.image import is_picture
from sampan.vision.transforms._planes import Image, array_of, require_choice, size_of, tensor_of

__all__ = ["normalize", "to_tensor"]

_CHANNELS = {"CHW": [-1, 1, 1], "HWC": [1, 1, -1]}


def to_tensor(pic: Image, data_format: str = "CHW") -> Tensor:
    """The image as a tensor. Pixels of uint8 become float32 in [0, 1], unless in a tensor."""
    require_choice("to_tensor", "data_format", data_format.upper(), _CHANNELS, ValueError)
    is_chw = data_format.upper() == "CHW"
    if isinstance(pic, Tensor):
        return pic if is_chw else ops.transpose(pic, [1, 2, 0])
    pixels = array_of("to_tensor", pic)
    pixels = pixels.transpose(2, 0, 1) if is_chw else pixels
    if pixels.dtype == "uint8":
        # The dtype is known, and `from_array` would spend a fifth of a small image's time on it.
        scaled = pixels.astype("float32", order="C") / 255
        return from_bytes(memoryview(scaled.tobytes()), DType.float32, scaled.shape)
    return tensor_of(pixels.astype("float32") if is_picture(pic) and pic.mode == "1" else pixels)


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
    if isinstance(img, Tensor):
        size_of("normalize", img)
        img = img if img.is_floating_point() else ops.astype(img, "float32")
        shift, scale = (_operand(values, img, shape) for values in (mean, std))
    else:
        import numpy as np

        img = np.asarray(img, "float32" if is_picture(img) else None)
        shift, scale = (np.array(values, "float32").reshape(shape) for values in (mean, std))
    if to_rgb and img.ndim > 2:
        img = img[..., ::-1] if shape[-1] == -1 else img[..., ::-1, :, :]
    try:
        return (img - shift) / scale
    except ValueError:
        raise ValueError(
            f"normalize: mean and std must have a number for each channel, got {mean} and {std} "
            f"for an image of shape {list(img.shape)}, read as {data_format}"
        ) from None


def _operand(values: Any, img: Tensor, shape: list[int]) -> Any:
    if isinstance(values, (list, tuple)) and len(values) == 1:
        return float(values[0])
    return ops.reshape(ops.to_tensor(values, img.dtype), shape)
