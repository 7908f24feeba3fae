"""Recurrent layers."""

import warnings
from typing import Any, ClassVar

import sampan as paddle
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by
from sampan.torch.nn.modules._recurrent import WEIGHTS, Recurrent, mode_of
from sampan.torch.nn.parameter import Parameter
from sampan.torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

__all__ = ["GRU", "LSTM", "RNN", "RNNBase"]


class RNNBase(Recurrent):
    """Stacked layers over [steps, batch, features], or with `batch_first` the other way round."""

    _defaults: ClassVar[dict[str, Any]] = {
        "proj_size": 0,
        "num_layers": 1,
        "bias": True,
        "batch_first": False,
        "dropout": 0,
        "bidirectional": False,
    }

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: object = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(mode, input_size, hidden_size, bool(bias))
        name = self._get_name()
        if num_layers <= 0 or not 0 <= dropout <= 1:
            got = f"{num_layers} and {dropout}"
            raise ValueError(f"{name}: num_layers must be positive and dropout 0 to 1, got {got}")
        if not 0 <= proj_size < (hidden_size if mode == "LSTM" else 1):
            raise ValueError(f"{name}: proj_size is for an LSTM, and must be below hidden_size")
        if dropout and num_layers == 1:
            warnings.warn(f"{name}: dropout acts between layers, and there is one", stacklevel=3)
        self.num_layers, self.batch_first, self.dropout = num_layers, batch_first, float(dropout)
        self.bidirectional, self.proj_size = bool(bidirectional), proj_size
        ways = ("", "_reverse")[: 1 + self.bidirectional]
        for layer in range(num_layers):
            features = (proj_size or hidden_size) * len(ways) if layer else input_size
            for way in ways:
                self._add_cell(f"_l{layer}{way}", features, device=device, dtype=dtype)
        self.reset_parameters()

    @property
    def _flat_weights_names(self) -> list[str]:
        return [*self._parameters]

    @property
    def all_weights(self) -> list[list[Parameter]]:
        """The parameters of each layer and direction."""
        own = self._parameters
        return [[own[x + at] for x in WEIGHTS if x + at in own] for at in self._suffixes]

    def flatten_parameters(self) -> None:
        """In PyTorch this arranges the weights for cuDNN. Sampan reads them where they are."""

    def forward(self, input: Any, hx: Any = None) -> Any:
        """The outputs of the last layer, and the last states of all, as [cells, batch, size]."""
        if not isinstance(input, PackedSequence):
            return self._unroll(input, hx, self.batch_first)
        padded, lengths = pad_packed_sequence(input)
        outputs, states = self._unroll(padded, hx, False, lengths.to(padded.device))
        if (order := input.sorted_indices) is not None:
            outputs, lengths = outputs.index_select(1, order), lengths[order.cpu()]
        return input._replace(data=pack_padded_sequence(outputs, lengths).data), states

    @lift
    def _unroll(self, input: paddle.Tensor, hx: Any, batch_first: bool, lengths: Any = None) -> Any:
        is_batched, states = self._check_axes(input, 3), self._states(hx)
        if not is_batched:
            input, *states = (ops.unsqueeze(x, 1) for x in (input, *states))
        is_time_major = not (batch_first and is_batched)
        layout = self.mode, self.num_layers, self.bidirectional, is_time_major
        dropout = self.dropout if self.training else 0
        results = ops.rnn(input, states, self._weights(), *layout, lengths, dropout)
        node = "StackBackward0" if is_batched else "SqueezeBackward1"
        outputs, *last = (made_by(node, x if is_batched else ops.squeeze(x, 1)) for x in results)
        if not is_time_major:
            made_by("TransposeBackward1", outputs)
        return outputs, tuple(last) if self.mode == "LSTM" else last[0]


class RNN(RNNBase):
    """Elman's layers. The arguments after `nonlinearity` are those of `RNNBase`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        mode = mode_of(nonlinearity)
        super().__init__(mode, input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class LSTM(RNNBase):
    """Long short-term memory. Its state is a pair. The arguments are those of `RNNBase`."""

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", input_size, hidden_size, *args, **kwargs)


class GRU(RNNBase):
    """Gated recurrent units. The arguments are those of `RNNBase`."""

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", input_size, hidden_size, *args, **kwargs)
