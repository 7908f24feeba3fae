"""Changes of tone in tensors, by torchvision's rules: floats end at 1, and fractions are cut."""

import math
from collections.abc import Sequence

from sampan._bridge.dtype import DType
from sampan._functions.limits import iinfo
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.transforms import _colour
from sampan.vision.transforms._framing import pad
from sampan.vision.transforms._planes import as_float


def white(dtype: DType) -> int:
    return iinfo(dtype).max if "int" in dtype.value else 1


def rounded(x: Tensor, dtype: DType) -> Tensor:
    if "int" in dtype.value:
        x = ops.clip(ops.round(x), iinfo(dtype).min, iinfo(dtype).max)
    return ops.astype(x, dtype)


def rescaled(x: Tensor, dtype: DType) -> Tensor:
    """`x` in another dtype, in which white stays white."""
    if x.dtype is dtype:
        return x
    before, after = white(x.dtype), white(dtype)
    if after == 1:
        return ops.astype(x, dtype) if before == 1 else ops.divide(ops.astype(x, dtype), before)
    if before == 1:
        if after >= 2 ** (53 if x.dtype is DType.float64 else 24):
            raise RuntimeError(f"{x.dtype.value} is too coarse to be scaled to {dtype.value}")
        return ops.astype(x * (after + 0.999), dtype)
    if before > after:
        return ops.astype(x // ((before + 1) // (after + 1)), dtype)
    return ops.astype(x, dtype) * ((after + 1) // (before + 1))


def grey(x: Tensor) -> Tensor:
    if x.shape[-3] == 1:
        return ops.clone(x)
    red, green, blue = ops.split(as_float(x), 3, -3)
    return ops.astype(red * 0.2989 + green * 0.587 + blue * 0.114, x.dtype)


def _blend(x: Tensor, dull: Tensor, factor: float) -> Tensor:
    mixed = as_float(x) * float(factor) + as_float(dull) * (1.0 - factor)
    return ops.astype(ops.clip(mixed, 0, white(x.dtype)), x.dtype)


def adjust_brightness(x: Tensor, factor: float) -> Tensor:
    return _blend(x, ops.zeros_like(x), factor)


def adjust_contrast(x: Tensor, factor: float) -> Tensor:
    return _blend(x, ops.mean(as_float(grey(x)), [-3, -2, -1], keepdim=True), factor)


def adjust_saturation(x: Tensor, factor: float) -> Tensor:
    return x if x.shape[-3] == 1 else _blend(x, grey(x), factor)


def adjust_hue(x: Tensor, turn: float) -> Tensor:
    shares = x if x.is_floating_point() else rescaled(x, DType.float32)
    return rescaled(_colour.adjust_hue(shares, turn), x.dtype)


def adjust_sharpness(x: Tensor, factor: float) -> Tensor:
    if min(x.shape[-2:]) <= 2:
        return x
    kernel = ops.to_tensor([[1, 1, 1], [1, 5, 1], [1, 1, 1]], as_float(x).dtype) / 13
    smooth = ops.clone(x)
    smooth[..., 1:-1, 1:-1] = _filtered(x, kernel)
    return _blend(x, smooth, factor)


def adjust_gamma(x: Tensor, gamma: float, gain: float) -> Tensor:
    shares = x if x.is_floating_point() else rescaled(x, DType.float32)
    return rescaled(ops.clip(shares**gamma * gain, 0, 1), x.dtype)


def gaussian_blur(x: Tensor, sizes: Sequence[int], sigmas: Sequence[float]) -> Tensor:
    """`sizes` and `sigmas` are across, and then down."""
    bells = []
    for size, sigma in zip(sizes, sigmas, strict=True):
        heights = [math.exp(-0.5 * ((at - size // 2) / sigma) ** 2) for at in range(size)]
        bells.append(ops.to_tensor(heights, as_float(x).dtype) / sum(heights))
    padded = pad(x, [size // 2 for size in sizes], 0, "reflect")
    return _filtered(padded, ops.outer(bells[1], bells[0]))


def _filtered(x: Tensor, kernel: Tensor) -> Tensor:
    planes = ops.reshape(as_float(x), [-1, 1, *x.shape[-2:]])
    result = ops.conv2d(planes, ops.reshape(kernel, [1, 1, *kernel.shape]))
    return rounded(ops.reshape(result, [*x.shape[:-2], *result.shape[-2:]]), x.dtype)


def invert(x: Tensor) -> Tensor:
    return ops.full_like(x, white(x.dtype)) - x


def solarize(x: Tensor, threshold: float) -> Tensor:
    return ops.where(as_float(x) >= threshold, invert(x), x)


def posterize(x: Tensor, bits: int) -> Tensor:
    step = 2 ** (8 - bits)
    levels = ops.floor(as_float(x) * (256 if x.is_floating_point() else 1) / step) * step
    levels = ops.clip(levels, 0, 256 - step)
    return ops.astype(levels / 256 if x.is_floating_point() else levels, x.dtype)


def autocontrast(x: Tensor) -> Tensor:
    values, top = as_float(x), white(x.dtype)
    low = ops.min(values, [-2, -1], keepdim=True)
    spread = ops.max(values, [-2, -1], keepdim=True) - low
    stretched = ops.clip((values - low) * (ops.reciprocal(spread) * top), 0, top)
    return ops.astype(ops.where(spread > 0, stretched, values), x.dtype)


def equalize(x: Tensor) -> Tensor:
    """Pillow's histogram equalisation, of each plane."""
    planes = ops.reshape(
        ops.astype(rescaled(x, DType.uint8), "int64"), [-1, math.prod(x.shape[-2:])]
    )
    results = []
    for plane in ops.unbind(planes):
        counts = ops.bincount(plane, minlength=256)
        step = (plane.size - int(counts[ops.max(plane)])) // 255
        if step:
            levels = (ops.cumsum(counts) - counts + step // 2) // step
            plane = ops.clip(levels, 0, 255)[plane]
        results.append(plane)
    return rescaled(ops.astype(ops.reshape(ops.stack(results), x.shape), "uint8"), x.dtype)
