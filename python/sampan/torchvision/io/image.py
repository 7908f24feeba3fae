"""Pillow decodes the files. Pixels come as uint8, in CHW, on the CPU."""

from __future__ import annotations

import io
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any

from sampan import torch
from sampan._bridge.wire import from_bytes
from sampan._tensor.base import to_bytes
from sampan.torch._lifting import unwrap, wrap
from sampan.torchvision.transforms._conversions import pil_to_tensor, to_pil_image

__all__ = [
    *("ImageReadMode", "decode_image", "decode_jpeg", "decode_png", "read_file", "read_image"),
    *("write_file", "write_jpeg", "write_png"),
]

File = str | PathLike[str]


class ImageReadMode(Enum):
    UNCHANGED = 0
    GRAY = 1
    GRAY_ALPHA = 2
    RGB = 3
    RGB_ALPHA = 4
    RGBA = 4  # noqa: PIE796


_PILLOW_MODES = (None, "L", "LA", "RGB", "RGBA")


def read_file(path: File) -> Any:
    """The bytes of a file, as uint8."""
    try:
        return wrap(from_bytes(Path(path).read_bytes()))
    except OSError as error:
        raise RuntimeError(f"read_file: {error}") from None


def _bytes(op: str, data: Any) -> bytes:
    if not (isinstance(data, torch.Tensor) and data.dtype is torch.uint8 and data.ndim == 1):
        raise RuntimeError(f"{op}: give the bytes of a file, as a 1-D tensor of uint8")
    return bytes(to_bytes(unwrap(data)))


def write_file(filename: File, data: Any) -> None:
    Path(filename).write_bytes(_bytes("write_file", data))


def _decoded(op: str, data: Any, mode: Any, upright: bool, *formats: str) -> Any:
    from PIL import Image, ImageOps

    mode = ImageReadMode.__members__.get(mode.upper(), mode) if isinstance(mode, str) else mode
    wanted = _PILLOW_MODES[ImageReadMode(mode).value]
    try:
        image: Image.Image = Image.open(io.BytesIO(_bytes(op, data)), formats=formats)
        if image.format == "JPEG" and wanted == "L":
            image.draft("L", None)  # The file holds the brightness itself.
        image.load()
    except OSError as error:
        raise RuntimeError(
            f"{op}: this is no whole file in {', '.join(formats)}: {error}"
        ) from None
    is_animation = image.format in ("GIF", "WEBP") and getattr(image, "n_frames", 1) > 1
    if is_animation or image.mode.startswith("I"):
        raise NotImplementedError(f"{op}: Sampan decodes only single images of up to 8 bits")
    if image.format == "GIF":
        wanted = "RGB"
    elif image.mode == "1":
        wanted = wanted or "L"
    if upright:
        image = ImageOps.exif_transpose(image) or image
    return pil_to_tensor(image.convert(wanted) if wanted else image)


def decode_image(
    input: Any, mode: Any = ImageReadMode.UNCHANGED, apply_exif_orientation: bool = False
) -> Any:
    """The pixels of a JPEG, PNG, GIF or WebP file, from its path or its bytes."""
    data = input if isinstance(input, torch.Tensor) else read_file(input)
    formats = "JPEG", "PNG", "GIF", "WEBP"
    return _decoded("decode_image", data, mode, apply_exif_orientation, *formats)


def read_image(
    path: File, mode: Any = ImageReadMode.UNCHANGED, apply_exif_orientation: bool = False
) -> Any:
    return decode_image(read_file(path), mode, apply_exif_orientation)


def decode_jpeg(
    input: Any,
    mode: Any = ImageReadMode.UNCHANGED,
    device: Any = "cpu",
    apply_exif_orientation: bool = False,
) -> Any:
    return _decoded("decode_jpeg", input, mode, apply_exif_orientation, "JPEG").to(device)


def decode_png(
    input: Any, mode: Any = ImageReadMode.UNCHANGED, apply_exif_orientation: bool = False
) -> Any:
    return _decoded("decode_png", input, mode, apply_exif_orientation, "PNG")


def _picture(op: str, input: Any) -> Any:
    if input.dtype is not torch.uint8 or input.ndim != 3 or len(input) not in (1, 3):
        raise RuntimeError(
            f"{op}: give uint8 in CHW with 1 or 3 channels, got {input.dtype} {list(input.shape)}"
        )
    return to_pil_image(input)


def write_png(input: Any, filename: File, compression_level: int = 6) -> None:
    if compression_level not in range(10):
        raise RuntimeError(f"write_png: compression_level is from 0 to 9, got {compression_level}")
    _picture("write_png", input).save(filename, "PNG", compress_level=compression_level)


def write_jpeg(input: Any, filename: File, quality: int = 75) -> None:
    if quality not in range(1, 101):
        raise ValueError(f"write_jpeg: quality is from 1 to 100, got {quality}")
    _picture("write_jpeg", input).save(filename, "JPEG", quality=quality)
