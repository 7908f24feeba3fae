"""What recurrent layers and their single steps have in common."""

from typing import Any, ClassVar

import sampan as paddle
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import FUNCTIONS, unwrap
from sampan.torch.nn import init
from sampan.torch.nn.modules.module import Module
from sampan.torch.nn.parameter import Parameter

_GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}
WEIGHTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh", "weight_hr")


def mode_of(nonlinearity: str) -> str:
    if nonlinearity not in ("tanh", "relu"):
        raise ValueError(f"nonlinearity must be tanh or relu, got {nonlinearity!r}")
    return f"RNN_{nonlinearity.upper()}"


class Recurrent(Module):
    """Cells, whose weights differ in the suffix of their names."""

    #: The settings that print unless they have these values.
    _defaults: ClassVar[dict[str, Any]]
    proj_size = 0

    def __init__(self, mode: str, input_size: int, hidden_size: int, bias: bool) -> None:
        super().__init__()
        if hidden_size <= 0:
            raise ValueError(f"{self._get_name()}: hidden_size must be positive, got {hidden_size}")
        self.mode, self.input_size, self.hidden_size, self.bias = (
            mode,
            input_size,
            hidden_size,
            bias,
        )
        self._suffixes: list[str] = []

    def _add_cell(self, suffix: str, features: int, **made: Any) -> None:
        rows, state = _GATES[self.mode] * self.hidden_size, self.proj_size or self.hidden_size
        biases = [(rows,) if self.bias else None] * 2
        projection = (self.proj_size, self.hidden_size) if self.proj_size else None
        shapes = (rows, features), (rows, state), *biases, projection
        for name, shape in zip(WEIGHTS, shapes, strict=True):
            if shape:
                setattr(self, name + suffix, Parameter(FUNCTIONS["empty"](shape, **made)))
        self._suffixes.append(suffix)

    def reset_parameters(self) -> None:
        bound = self.hidden_size**-0.5
        for parameter in self.parameters():
            init.uniform_(parameter, -bound, bound)

    def _weights(self) -> list[paddle.Tensor]:
        """As the core takes them: always with biases, and a projection as [in, out]."""
        found = []
        for suffix in self._suffixes:
            cell = [unwrap(getattr(self, name + suffix)) for name in WEIGHTS[: 2 + 2 * self.bias]]
            if not self.bias:
                cell += [ops.new_zeros(cell[0], cell[0].shape[:1])] * 2
            if self.proj_size:
                cell.append(ops.t(unwrap(getattr(self, f"weight_hr{suffix}"))))
            found += cell
        return found

    def _states(self, hx: Any) -> list[paddle.Tensor]:
        if hx is None:
            return []
        if (self.mode == "LSTM") == isinstance(hx, paddle.Tensor):
            wanted = "a pair of tensors" if self.mode == "LSTM" else "one tensor"
            raise RuntimeError(f"{self._get_name()}: hx must be {wanted}")
        return [*hx] if self.mode == "LSTM" else [hx]

    def _check_axes(self, input: paddle.Tensor, batched: int) -> bool:
        """Whether the input has a batch."""
        if input.ndim not in (batched - 1, batched):
            raise ArgumentError(
                f"{self._get_name()}: expected {batched - 1} or {batched} axes, got {input.ndim}"
            )
        return input.ndim == batched

    def extra_repr(self) -> str:
        settings = ((name, getattr(self, name, x), x) for name, x in self._defaults.items())
        changed = (f"{name}={value}" for name, value, default in settings if value != default)
        return ", ".join([f"{self.input_size}, {self.hidden_size}", *changed])
