"""Poolings over one, two or three axes."""

from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn.modules._function import FunctionModule, module_for, per_axis

__all__ = [
    "AdaptiveAvgPool1d", "AdaptiveAvgPool2d", "AdaptiveAvgPool3d", "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2d", "AdaptiveMaxPool3d", "AvgPool1d", "AvgPool2d", "AvgPool3d",
    "FractionalMaxPool2d", "FractionalMaxPool3d", "LPPool1d", "LPPool2d", "LPPool3d", "MaxPool1d",
    "MaxPool2d", "MaxPool3d", "MaxUnpool1d", "MaxUnpool2d", "MaxUnpool3d",
]  # fmt: skip

_WINDOW = "kernel_size stride padding"


class _Strided(FunctionModule):
    """The stride is by default the kernel's size."""

    #: If it is set, the window's settings are kept as tuples of this length.
    _rank = 0

    def _keep(self, settings: dict[str, Any]) -> None:
        if settings["stride"] is None:
            settings["stride"] = settings["kernel_size"]
        if self._rank:
            settings |= {name: per_axis(settings[name], self._rank) for name in _WINDOW.split()}
        super()._keep(settings)


class _MaxUnpoolNd(_Strided):
    def forward(self, input: Any, indices: Any, output_size: Any = None) -> Any:  # type: ignore[override]
        return self._function(input, indices, *self._read_settings(self), output_size)


class _Fractional(FunctionModule):
    def _keep(self, settings: dict[str, Any]) -> None:
        name, ratio = type(self).__name__, settings["output_ratio"]
        if (settings["output_size"] is None) == (ratio is None):
            raise ValueError(f"{name}: give one of output_size and output_ratio")
        if ratio is not None and not all(0 < share < 1 for share in per_axis(ratio, 1)):
            raise ValueError(f"{name}: output_ratio must be between 0 and 1, got {ratio}")
        self.register_buffer("_random_samples", settings.pop("_random_samples"))
        super()._keep(settings)


_MAX = f"{_WINDOW} dilation ceil_mode", _Strided, f"{_WINDOW} dilation return_indices ceil_mode"
MaxPool1d = module_for("MaxPool1d", F.max_pool1d, *_MAX)
MaxPool2d = module_for("MaxPool2d", F.max_pool2d, *_MAX)
MaxPool3d = module_for("MaxPool3d", F.max_pool3d, *_MAX)

_AVERAGE = _WINDOW, _Strided
AvgPool1d = module_for(
    "AvgPool1d", F.avg_pool1d, *_AVERAGE, f"{_WINDOW} ceil_mode count_include_pad", _rank=1
)
AvgPool2d = module_for("AvgPool2d", F.avg_pool2d, *_AVERAGE)
AvgPool3d = module_for("AvgPool3d", F.avg_pool3d, *_AVERAGE)

_POWER = "norm_type kernel_size stride ceil_mode"
LPPool1d = module_for("LPPool1d", F.lp_pool1d, _POWER)
LPPool2d = module_for("LPPool2d", F.lp_pool2d, _POWER)
LPPool3d = module_for("LPPool3d", F.lp_pool3d, _POWER)

AdaptiveAvgPool1d = module_for("AdaptiveAvgPool1d", F.adaptive_avg_pool1d, "output_size")
AdaptiveAvgPool2d = module_for("AdaptiveAvgPool2d", F.adaptive_avg_pool2d, "output_size")
AdaptiveAvgPool3d = module_for("AdaptiveAvgPool3d", F.adaptive_avg_pool3d, "output_size")
AdaptiveMaxPool1d = module_for("AdaptiveMaxPool1d", F.adaptive_max_pool1d, "output_size")
AdaptiveMaxPool2d = module_for("AdaptiveMaxPool2d", F.adaptive_max_pool2d, "output_size")
AdaptiveMaxPool3d = module_for("AdaptiveMaxPool3d", F.adaptive_max_pool3d, "output_size")

_UNPOOL = _WINDOW, _MaxUnpoolNd, _WINDOW
MaxUnpool1d = module_for("MaxUnpool1d", F.max_unpool1d, *_UNPOOL, _rank=1)
MaxUnpool2d = module_for("MaxUnpool2d", F.max_unpool2d, *_UNPOOL, _rank=2)
MaxUnpool3d = module_for("MaxUnpool3d", F.max_unpool3d, *_UNPOOL, _rank=3)

FractionalMaxPool2d = module_for("FractionalMaxPool2d", F.fractional_max_pool2d, "", _Fractional)
FractionalMaxPool3d = module_for("FractionalMaxPool3d", F.fractional_max_pool3d, "", _Fractional)
