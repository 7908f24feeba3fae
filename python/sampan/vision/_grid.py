"""Many images as one."""

from collections.abc import Sequence

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.transforms._framing import window


def stretched(images: Tensor, bounds: Sequence[float] | None, each: bool) -> Tensor:
    """Maps `bounds`, or else the range of the values in NCHW, to [0, 1]."""
    if each and bounds is None:
        return ops.concat(
            [stretched(image, None, False) for image in ops.split(images, len(images))]
        )
    low, high = bounds or (float(ops.min(images)), float(ops.max(images)))
    return ops.divide(ops.clip(images, low, high) - low, max(high - low, 1e-5))


def tiled(images: Tensor, columns: int, gap: int, fill: float) -> Tensor:
    """Images in NCHW as rows of `columns`, with `gap` pixels of `fill` around each."""
    count, channels, height, width = images.shape
    rows, height, width = -(-count // columns), height + gap, width + gap
    blanks = ops.full([rows * columns - count, *images.shape[1:]], fill, images.dtype)
    cells = window("make_grid", ops.concat([images, blanks]), -gap, -gap, height, width, fill)
    cells = ops.transpose(
        ops.reshape(cells, [rows, columns, channels, height, width]), [2, 0, 3, 1, 4]
    )
    grid = ops.reshape(cells, [channels, rows * height, columns * width])
    return window("make_grid", grid, 0, 0, rows * height + gap, columns * width + gap, fill)


def levels(image: Tensor) -> Tensor:
    """Values in [0, 1] as the nearest uint8."""
    return ops.astype(ops.clip(image * 255 + 0.5, 0, 255), "uint8")
