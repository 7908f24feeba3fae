"""Many images as one."""

from __future__ import annotations

from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.torch._lifting import lift
from sampan.torchvision.transforms._conversions import to_pil_image
from sampan.vision import _grid

__all__ = ["make_grid", "save_image"]


@lift
def make_grid(
    tensor: Tensor | list[Tensor],
    nrow: int = 8,
    padding: int = 2,
    normalize: bool = False,
    value_range: tuple[float, float] | None = None,
    scale_each: bool = False,
    pad_value: float = 0.0,
) -> Any:
    """Images in NCHW as one in CHW, with `nrow` to a row. Grey ones get three channels.

    `normalize` maps `value_range`, or else the range of the values, to [0, 1].
    """
    if not isinstance(tensor, (Tensor, list)):
        raise TypeError(f"make_grid: give a tensor or a list of them, got {type(tensor).__name__}")
    images = ops.detach(ops.stack(tensor) if isinstance(tensor, list) else tensor)
    if not 2 <= images.ndim <= 4 or nrow < 1 or padding < 0:
        raise ValueError(
            "make_grid: the images need 2 to 4 axes, nrow must be positive and padding not "
            f"negative, got {list(images.shape)}, {nrow} and {padding}"
        )
    images = ops.reshape(images, [1, 1, *images.shape][-4:])
    if images.shape[1] == 1:
        images = ops.concat([images] * 3, 1)
    if normalize:
        images = _grid.stretched(images, value_range, scale_each)
    if len(images) == 1:
        return images[0]
    return _grid.tiled(images, min(nrow, len(images)), padding, pad_value)


_levels = lift(_grid.levels)


def save_image(tensor: Any, fp: Any, format: str | None = None, **kwargs: Any) -> None:
    """Writes the picture of `make_grid`, which takes the other keywords. White is 1."""
    to_pil_image(_levels(make_grid(tensor, **kwargs))).save(fp, format)
