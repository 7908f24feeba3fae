"""The ops and layers of object detection."""

import io
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sampan import nn
from sampan._bridge.place import moved
from sampan._bridge.wire import from_bytes
from sampan._generated import ops as _ops
from sampan._generated import vision_ops as _generated
from sampan._generated.vision_ops import *  # noqa: F403
from sampan._tensor import Tensor
from sampan._tensor.base import to_bytes
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.layer.conv import _ConvNd

__all__ = [
    *_generated.__all__,
    *("ConvNormActivation", "DeformConv2D", "PSRoIPool", "RoIAlign", "RoIPool"),
    *("decode_jpeg", "read_file"),
]


def read_file(filename: str, name: str | None = None) -> Tensor:
    """The bytes of a file, as uint8 on the CPU."""
    return from_bytes(Path(filename).read_bytes())


def decode_jpeg(x: Tensor, mode: str = "unchanged", name: str | None = None) -> Tensor:
    """The uint8 pixels, in CHW, of a JPEG file's bytes. `mode` may also be "gray" or "rgb"."""
    from PIL import Image

    conversions = {"unchanged": None, "gray": "L", "rgb": "RGB"}
    if mode not in conversions:
        raise ValueError(f"decode_jpeg: mode must be in {list(conversions)}, got {mode!r}")
    image = Image.open(io.BytesIO(to_bytes(x)), formats=["JPEG"]).convert(conversions[mode])
    shape = [image.height, image.width, len(image.getbands())]
    return moved(from_bytes(image.tobytes(), "uint8", shape)).transpose([2, 0, 1]).contiguous()


class _RegionLayer(nn.Layer):
    def __init__(self, output_size: Any, spatial_scale: float = 1.0) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale


class RoIAlign(_RegionLayer):
    """Averages bilinear samples in each of a box's `output_size` bins."""

    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor, aligned: bool = True) -> Tensor:
        return _ops.roi_align(
            x, boxes, boxes_num, self.output_size, self.spatial_scale, -1, aligned
        )


class RoIPool(_RegionLayer):
    """Takes the maximum in each of a box's `output_size` bins."""

    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
        return _ops.roi_pool(x, boxes, boxes_num, self.output_size, self.spatial_scale)

    def extra_repr(self) -> str:
        return f"output_size={self.output_size}, spatial_scale={self.spatial_scale}"


class PSRoIPool(_RegionLayer):
    """Averages each of a box's `output_size` bins over its own channels."""

    def forward(self, x: Tensor, boxes: Tensor, boxes_num: Tensor) -> Tensor:
        return _ops.psroi_pool(x, boxes, boxes_num, self.output_size, self.spatial_scale)


class DeformConv2D(_ConvNd):
    """A convolution whose taps move by the offsets that each call is given."""

    _rank = 2

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        deformable_groups: int = 1,
        groups: int = 1,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
    ) -> None:
        window = (kernel_size, stride, padding, dilation)
        super().__init__(in_channels, out_channels, *window, groups, None)
        self._deformable_groups = deformable_groups
        deviation = math.sqrt(2 / max(in_channels * math.prod(self._kernel_size), 1))
        shape = [out_channels, in_channels // groups, *self._kernel_size]
        self._create(shape, weight_attr, bias_attr, nn.initializer.Normal(0.0, deviation))

    def forward(self, x: Tensor, offset: Tensor, mask: Tensor | None = None) -> Tensor:
        window = (self._stride, self._padding, self._dilation)
        groups = (self._deformable_groups, self._groups)
        return _ops.deform_conv2d(x, offset, self.weight, self.bias, *window, *groups, mask)

    def extra_repr(self) -> str:
        return ""


class ConvNormActivation(nn.Sequential):
    """`Conv2D`, a norm and an activation. By default it has a bias only if it has no norm."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: Any = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Callable[[int], nn.Layer] | None = nn.BatchNorm2D,
        activation_layer: Callable[[], nn.Layer] | None = nn.ReLU,
        dilation: int = 1,
        bias: bool | None = None,
    ) -> None:
        padding = (kernel_size - 1) // 2 * dilation if padding is None else padding
        bias = norm_layer is None if bias is None else bias
        window = (kernel_size, stride, padding, dilation)
        super().__init__(
            nn.Conv2D(in_channels, out_channels, *window, groups, bias_attr=bias),
            *([norm_layer(out_channels)] if norm_layer else []),
            *([activation_layer()] if activation_layer else []),
        )
