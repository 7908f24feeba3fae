"""Single steps of recurrent layers."""

from typing import Any, ClassVar

import sampan as paddle
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by
from sampan.torch.nn.modules._recurrent import Recurrent, mode_of

__all__ = ["GRUCell", "LSTMCell", "RNNCell", "RNNCellBase"]

_NODES = {
    "RNN_TANH": ["TanhBackward0"],
    "RNN_RELU": ["ReluBackward0"],
    "GRU": ["AddBackward0"],
    "LSTM": ["MulBackward0", "AddBackward0"],
}


class RNNCellBase(Recurrent):
    _defaults: ClassVar[dict[str, Any]] = {"bias": True, "nonlinearity": "tanh"}
    _mode: str

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: object = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(self._mode, input_size, hidden_size, bool(bias))
        self._add_cell("", input_size, device=device, dtype=dtype)
        if not bias:
            self.bias_ih = self.bias_hh = None
        self.reset_parameters()

    @lift
    def forward(self, input: paddle.Tensor, hx: Any = None) -> Any:
        """The state after one more input of [batch, features]. `hx` is by default zeros."""
        self._check_axes(input, 2)
        states = self._states(hx)
        if any(state.shape[:-1] != input.shape[:-1] for state in states):
            got = f"{[*input.shape]} and {[*states[0].shape]}"
            raise RuntimeError(f"{self._get_name()}: input and hx need one batch, got {got}")
        after = ops.rnn_cell(input, states, self._weights(), self.mode)
        named = tuple(map(made_by, _NODES[self.mode], after))
        return named if self.mode == "LSTM" else named[0]


class RNNCell(RNNCellBase):
    """A step of `RNN`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: object = None,
        dtype: Any = None,
    ) -> None:
        self._mode, self.nonlinearity = mode_of(nonlinearity), nonlinearity
        super().__init__(input_size, hidden_size, bias, device, dtype)


class LSTMCell(RNNCellBase):
    """A step of `LSTM`. Its state is a pair."""

    _mode = "LSTM"


class GRUCell(RNNCellBase):
    """A step of `GRU`."""

    _mode = "GRU"
