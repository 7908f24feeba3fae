"""An array as a tensor in CHW, and back, so that one transform serves both."""

from __future__ import annotations

from typing import Any, TypeAlias

from sampan._bridge.arrays import is_numpy
from sampan._bridge.dtype import DType
from sampan._bridge.wire import from_array
from sampan._functions.limits import iinfo
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.image import is_picture

Image: TypeAlias = Any


def size_of(op: str, img: Image) -> tuple[int, int]:
    """The height and the width. This is where anything but an image is refused."""
    if is_picture(img):
        return img.height, img.width
    if isinstance(img, Tensor):
        if len(shape := ops.shape_of(img)) not in (3, 4):
            raise RuntimeError(f"{op}: a tensor must be in CHW or NCHW, got the shape {shape}")
        return shape[-2], shape[-1]
    if is_numpy(img) and img.ndim in (2, 3):
        return img.shape[0], img.shape[1]
    found = f"an array of shape {img.shape}" if is_numpy(img) else type(img).__name__
    raise TypeError(
        f"{op}: an image must be Pillow's, an array in HW or HWC, or a tensor, got {found}"
    )


def array_of(op: str, img: Image) -> Any:
    """The pixels of anything but a tensor, in HWC."""
    import numpy as np

    size_of(op, img)
    # On WebAssembly these pixels would pass for NumPy's default integers, which become int64.
    is_int32 = is_picture(img) and img.mode == "I"
    return np.atleast_3d(np.array(img, np.int32) if is_int32 else img)


def planes(op: str, img: Image) -> Tensor:
    if isinstance(img, Tensor):
        size_of(op, img)
        return img
    return tensor_of(array_of(op, img).transpose(2, 0, 1))


def tensor_of(pixels: Any) -> Tensor:
    is_lacking = pixels.dtype.kind == "u" and pixels.itemsize > 1
    return from_array(pixels.astype("int64") if is_lacking else pixels)


def like(img: Image, x: Tensor) -> Image:
    """`x` as the kind of image that `img` is."""
    if isinstance(img, Tensor):
        return x
    pixels = ops.transpose(x, [1, 2, 0]).numpy()
    return (pixels if img.ndim == 3 else pixels[..., 0]).astype(img.dtype, copy=False)


def as_float(x: Tensor) -> Tensor:
    return x if x.dtype is DType.float64 else ops.astype(x, "float32")


def stored(x: Tensor, dtype: DType) -> Tensor:
    """`x` in `dtype`, to whose range integers are held."""
    if dtype.value.startswith(("int", "uint")):
        x = ops.clip(x, iinfo(dtype).min, iinfo(dtype).max)
    return ops.astype(x, dtype)


def channel_values(op: str, fill: Any, channels: int) -> list[float]:
    """A number for each channel, from one for all, one for each, or a colour's name."""
    if isinstance(fill, str):
        from PIL import ImageColor

        fill = ImageColor.getcolor(fill, "L" if channels == 1 else "RGB")
    values = list(fill) if isinstance(fill, (list, tuple)) else [fill or 0]
    if len(values) == channels:
        return values
    if len(set(values)) != 1:
        raise ValueError(f"{op}: fill must be a number, or one for each of {channels}, got {fill}")
    return values[:1] * channels


def colour(op: str, fill: Any, x: Tensor) -> Tensor:
    """`fill` in a shape and a dtype that fit `x`."""
    values = ops.to_tensor(channel_values(op, fill, x.shape[-3]), "float64")
    return ops.reshape(stored(values, x.dtype), [-1, 1, 1])


def pair(op: str, name: str, value: Any) -> tuple[int, int]:
    """A positive height and width, from one number or two."""
    sizes = list(value) if hasattr(value, "__len__") else [value, value]
    if len(sizes) != 2 or isinstance(value, str):
        raise TypeError(f"{op}: {name} must be one integer or two, got {value!r}")
    if min(sizes) < 1:
        raise ValueError(f"{op}: {name} must be positive, got {value}")
    return int(sizes[0]), int(sizes[1])


def require_choice(op: str, name: str, value: Any, choices: Any, error: type[Exception]) -> None:
    if value not in choices:
        raise error(f"{op}: {name} must be one of {list(choices)}, got {value!r}")
