"""A grid of small images."""

from collections.abc import Iterable
from typing import Any

from sampan._generated import ops
from sampan._notebook.bundles import in_base64
from sampan._notebook.grids import finite_extremes, flat_values
from sampan._notebook.variables import tensor_in
from sampan._tensor import Tensor

_MAX_IMAGES, _MAX_SIDE = 100, 256
_CHANNELS = (1, 3, 4)
_SHAPES = "[H, W], [N, H, W], [N, C, H, W] or [N, H, W, C], where C is 1, 3 or 4"


def _as_tensor(value: Any) -> Tensor:
    if (tensor := tensor_in(value)) is not None:
        return ops.detach(tensor)
    if hasattr(value, "__array_interface__"):
        import numpy

        value = numpy.asarray(value)
    elif not isinstance(value, (list, tuple)):
        raise TypeError(
            f"show_images: expected a tensor, array or list, got {type(value).__name__}"
        )
    return ops.to_tensor(value)


def _is_row(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return not any(isinstance(item, (list, tuple)) for item in value)
    return getattr(value, "ndim", 2) < 2


def _each_image(images: Any) -> list[Tensor]:
    # The images of a list may differ in size, unlike the rows of one image.
    if not isinstance(images, (list, tuple)) or (images and _is_row(images[0])):
        images = _as_tensor(images)
        if images.ndim not in (2, 3, 4):
            raise ValueError(f"show_images: expected {_SHAPES}, got {ops.shape_of(images)}")
        if images.ndim == 2:
            images = [images]
    if not 0 < len(images) <= _MAX_IMAGES:
        advice = f". Pick some, as with images[:{_MAX_IMAGES}]" if len(images) else ""
        raise ValueError(
            f"show_images: expected 1 to {_MAX_IMAGES} images, got {len(images)}{advice}"
        )
    return [_channels_last(_as_tensor(image)) for image in images]


def _channels_last(image: Tensor) -> Tensor:
    """Also drops any opacity, and takes every so many pixels of a large image."""
    shape = ops.shape_of(image)
    if len(shape) == 2:
        image = ops.unsqueeze(image, 2)
    elif len(shape) == 3 and shape[0] in _CHANNELS and not (shape[0] == 4 and shape[2] in (1, 3)):
        image = ops.transpose(image, [1, 2, 0])
    if image.ndim != 3 or image.shape[2] not in _CHANNELS or 0 in shape:
        raise ValueError(f"show_images: expected {_SHAPES}, got an image of shape {shape}")
    if image.is_complex():
        raise TypeError("show_images: pixels cannot be complex")
    step = -(-max(image.shape[:2]) // _MAX_SIDE)
    return image[::step, ::step, :3]


def _black_and_white(images: list[Tensor]) -> tuple[float, float]:
    """One scale serves all, so that the images can be compared."""
    ends = [end for image in images for end in finite_extremes(image)] or [0]
    low, high = min(ends), max(ends)
    if all(image.dtype.value == "uint8" for image in images) and high > 1:
        return 0, 255
    if low >= 0 and high <= 1:
        return 0, 1
    return (low, high) if low < high else (min(low, 0), max(high, 0))


def _label(label: Any) -> str:
    if getattr(label, "shape", None) is not None and all(size == 1 for size in label.shape):
        label = label.item()
    return (f"{label:.4g}" if isinstance(label, float) else str(label))[:200]


def gallery(images: object, labels: Iterable[object] | None) -> tuple[str, dict[str, object]]:
    """The text and the picture."""
    each = _each_image(images)
    if isinstance(labels, (str, int, float)) or getattr(labels, "ndim", 1) == 0:
        labels = [labels]
    words = [""] * len(each) if labels is None else [_label(label) for label in labels]
    if len(words) != len(each):
        raise ValueError(f"show_images: got {len(each)} images and {len(words)} labels")
    black, white = _black_and_white(each)
    drawn = []
    for image, label in zip(each, words, strict=True):
        levels = (ops.astype(image, "float64") - black) / (white - black) * 255
        levels = ops.round(ops.clip(ops.nan_to_num(levels), 0, 255))
        pixels = in_base64(bytes(flat_values(ops.astype(levels, "uint8"))))
        height, width, _ = ops.shape_of(image)
        drawn.append({"width": width, "height": height, "pixels": pixels, "label": label})
    text = f"{len(each)} image{'s' * (len(each) > 1)}"
    text += "" if labels is None else f": {', '.join(words)}"
    return f"<{text}>", {"kind": "images", "images": drawn}
