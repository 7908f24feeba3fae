"""Layers that apply one function to each element, or along one axis."""

from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn import init as initializers
from sampan.torch.nn.modules._function import FunctionModule, listing, module_for
from sampan.torch.nn.modules._weights import add_parameter
from sampan.torch.nn.modules.module import Module

__all__ = [
    "CELU", "ELU", "GELU", "GLU", "SELU", "Hardshrink", "Hardsigmoid", "Hardswish", "Hardtanh",
    "LeakyReLU", "LogSigmoid", "LogSoftmax", "Mish", "PReLU", "RReLU", "ReLU", "ReLU6", "SiLU",
    "Sigmoid", "Softmax", "Softmax2d", "Softmin", "Softplus", "Softshrink", "Softsign", "Tanh",
    "Tanhshrink", "Threshold",
]  # fmt: skip


class _Clamp(FunctionModule):
    def _keep(self, settings: dict[str, Any]) -> None:
        super()._keep(settings)
        if self.min_val >= self.max_val:
            got = f"{self.min_val} and {self.max_val}"
            raise AssertionError(f"Hardtanh: min_val must be less than max_val, got {got}")


CELU = module_for("CELU", F.celu, "alpha inplace?")
ELU = module_for("ELU", F.elu, "alpha inplace?")
GELU = module_for("GELU", F.gelu, "approximate")
GLU = module_for("GLU", F.glu, "dim")
Hardshrink = module_for("Hardshrink", F.hardshrink, "=lambd")
Hardsigmoid = module_for("Hardsigmoid", F.hardsigmoid)
Hardswish = module_for("Hardswish", F.hardswish)
Hardtanh = module_for("Hardtanh", F.hardtanh, "min_val max_val inplace?", _Clamp)
LeakyReLU = module_for("LeakyReLU", F.leaky_relu, "negative_slope inplace?")
LogSigmoid = module_for("LogSigmoid", F.logsigmoid)
LogSoftmax = module_for("LogSoftmax", F.log_softmax, "dim", takes="dim")
Mish = module_for("Mish", F.mish, "inplace?")
RReLU = module_for("RReLU", F.rrelu, "lower upper inplace?")
ReLU = module_for("ReLU", F.relu, "inplace?")
ReLU6 = module_for("ReLU6", F.hardtanh, "inplace?", Hardtanh, "inplace", min_val=0.0, max_val=6.0)
SELU = module_for("SELU", F.selu, "inplace?")
SiLU = module_for("SiLU", F.silu, "inplace?")
Sigmoid = module_for("Sigmoid", F.sigmoid)
Softmax = module_for("Softmax", F.softmax, "dim", takes="dim")
Softmin = module_for("Softmin", F.softmin, "dim", takes="dim")
Softplus = module_for("Softplus", F.softplus, "beta threshold")
Softshrink = module_for("Softshrink", F.softshrink, "=lambd")
Softsign = module_for("Softsign", F.softsign)
Tanh = module_for("Tanh", F.tanh)
Tanhshrink = module_for("Tanhshrink", F.tanhshrink)
Threshold = module_for("Threshold", F.threshold, "threshold value inplace?")


class Softmax2d(Module):
    """`softmax` over the channels of an image, or of a batch of images."""

    def forward(self, input: Any) -> Any:
        if input.ndim not in (3, 4):
            raise ValueError(f"Softmax2d: expected a 3D or 4D input, got {input.ndim}D")
        return F.softmax(input, -3)


class PReLU(Module):
    """A `LeakyReLU` that learns its slope: one for all, or one for each channel."""

    def __init__(
        self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__()
        self.num_parameters, self.init = num_parameters, init
        add_parameter(self, "weight", (num_parameters,), device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        initializers.constant_(self.weight, self.init)

    def forward(self, input: Any) -> Any:
        return F.prelu(input, self.weight)

    def extra_repr(self) -> str:
        return listing(self, "num_parameters")
