"""Between Pillow's images, arrays and tensors, and from pixels to what a network takes."""

from __future__ import annotations

from typing import Any

import sampan as paddle
from sampan._bridge.arrays import is_numpy
from sampan._tensor.data import as_dtype
from sampan.torch import Tensor, is_tensor
from sampan.torch._lifting import lift, wrap
from sampan.torchvision._pixels import pil_to_tensor
from sampan.torchvision.transforms._images import Image, dimensions
from sampan.vision.image import is_picture
from sampan.vision.transforms import _tones, _values
from sampan.vision.transforms._planes import array_of, tensor_of

__all__ = [
    "convert_image_dtype",
    "get_dimensions",
    "get_image_num_channels",
    "get_image_size",
    "normalize",
    "pil_to_tensor",
    "to_pil_image",
    "to_tensor",
]

#: The modes that Pillow has for uint8, by the number of channels. The first is the default.
_MODES = {1: ("L",), 2: ("LA",), 3: ("RGB", "YCbCr", "HSV"), 4: ("RGBA", "CMYK", "RGBX")}
_GREY_MODES = {"int16": ("I;16",), "int32": ("I",), "float32": ("F",)}

_rescaled = lift(lambda x, dtype: _tones.rescaled(x, as_dtype(dtype)))
_normalized = lift(_values.normalize)


def get_dimensions(img: Image) -> list[int]:
    """The channels, the height and the width."""
    return dimensions("get_dimensions", img)


def get_image_size(img: Image) -> list[int]:
    """The width, and then the height."""
    return dimensions("get_image_size", img)[:0:-1]


def get_image_num_channels(img: Image) -> int:
    return dimensions("get_image_num_channels", img)[0]


def to_tensor(pic: Image) -> Any:
    """Pillow's image, or an array in HW or HWC, in CHW. Pixels of uint8 are scaled to [0, 1]."""
    if not (is_picture(pic) or is_numpy(pic)):
        raise TypeError(f"to_tensor: give Pillow's image or an array, got {type(pic).__name__}")
    if is_numpy(pic) and pic.ndim not in (2, 3):
        raise ValueError(f"to_tensor: an array must be in HW or HWC, got the shape {pic.shape}")
    if paddle.get_default_dtype() != "float32":
        pixels = array_of("to_tensor", pic)
        if pixels.dtype == "uint8":
            return _rescaled(tensor_of(pixels.transpose(2, 0, 1)), paddle.get_default_dtype())
    return wrap(_values.to_tensor(pic))


def convert_image_dtype(image: Tensor, dtype: Any = "float32") -> Any:
    """The image in another dtype. White is 1 in floats, and the largest value in integers."""
    if not isinstance(image, Tensor):
        raise TypeError(f"convert_image_dtype: give a tensor, got {type(image).__name__}")
    return _rescaled(image, dtype)


def to_pil_image(pic: Any, mode: str | None = None) -> Image:
    """Pillow's image of a tensor in CHW or an array in HWC. Floats in [0, 1] become uint8."""
    import numpy as np
    from PIL import Image as Pillow

    if not (isinstance(pic, Tensor) or is_numpy(pic)):
        raise TypeError(f"to_pil_image: give a tensor or an array, got {type(pic).__name__}")
    given = pic if is_numpy(pic) else pic.detach().cpu().numpy()
    if given.ndim not in (2, 3):
        raise ValueError(f"to_pil_image: an image has 2 or 3 axes, got {list(given.shape)}")
    is_chw = given.ndim == 3 and isinstance(pic, Tensor)
    pixels = given.transpose(1, 2, 0) if is_chw else np.atleast_3d(given)
    height, width, channels = pixels.shape
    if channels not in _MODES:
        raise ValueError(f"to_pil_image: an image has 1 to 4 channels, got {channels}")
    if pixels.dtype.kind == "f" and mode != "F":
        pixels = (pixels * 255).astype("uint8")
    if pixels.dtype == "uint8":
        modes: tuple[str, ...] = _MODES[channels]
    elif channels > 1 or not (modes := _GREY_MODES.get(pixels.dtype.name, ())):
        raise TypeError(f"to_pil_image: Pillow has no mode for {channels} of {pixels.dtype}")
    if mode is not None and mode not in modes:
        raise ValueError(f"to_pil_image: for this image, mode must be in {modes}, got {mode!r}")
    return Pillow.frombytes(mode or modes[0], (width, height), pixels.tobytes())


def normalize(tensor: Any, mean: Any, std: Any, inplace: bool = False) -> Any:
    """(tensor - mean) / std, by channel."""
    found = tensor.dtype if is_tensor(tensor) else type(tensor).__name__
    if not getattr(found, "is_floating_point", False):
        raise TypeError(f"normalize: give a tensor of floats, as ToTensor makes, got {found}")
    shape = tensor.shape
    if len(shape) < 3:
        raise ValueError(f"normalize: a tensor must be in [..., C, H, W], got {list(shape)}")
    mean, std = _numbers(mean), _numbers(std)
    if not all(std):
        raise ValueError(f"normalize: std must not be 0, got {std}")
    if {len(mean), len(std)} - {1, shape[-3]}:
        raise RuntimeError(
            f"normalize: mean and std must have one number, or one for each channel of the image "
            f"{list(shape)}, got {mean} and {std}"
        )
    if len(shape) > 4:
        result = _normalized(tensor.flatten(0, -4), mean, std).reshape(shape)
    else:
        result = _normalized(tensor, mean, std)
    return tensor.copy_(result) if inplace else result


def _numbers(values: Any) -> list[float]:
    if isinstance(values, (list, tuple)):
        return list(map(float, values))
    return list(map(float, values.reshape(-1).tolist() if hasattr(values, "shape") else [values]))
