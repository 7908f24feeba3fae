"""Recurrent cells, which take one step at a time."""

from __future__ import annotations

import operator
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.initializer import Constant, Uniform
from sampan.nn.layer.layers import Layer
from sampan.utils import flatten

__all__ = ["GRUCell", "LSTMCell", "RNNCellBase", "SimpleRNNCell"]


class RNNCellBase(Layer):
    """A layer whose `forward(inputs, states)` gives its output and its next states."""

    @property
    def state_shape(self) -> Any:
        """The shape of the state without the batch, or a nest of such shapes."""
        raise NotImplementedError(f"{type(self).__name__} must define state_shape")

    @property
    def state_dtype(self) -> Any:
        """The dtype of all the states, or a nest with one for each."""
        return ops.get_default_dtype()

    def get_initial_states(
        self,
        batch_ref: Any,
        shape: Any = None,
        dtype: Any = None,
        init_value: float = 0.0,
        batch_dim_idx: int = 0,
    ) -> Any:
        """States full of `init_value`, for as large a batch as that of `batch_ref`."""
        batch = flatten(batch_ref)[0].shape[batch_dim_idx]
        dtypes = flatten(dtype or self.state_dtype)

        def filled(nest: Any) -> Any:
            if isinstance(nest, dict):
                return {key: filled(nest[key]) for key in sorted(nest)}
            if isinstance(nest[0], list | tuple | dict):
                return type(nest)(map(filled, nest))
            sizes = [batch, *(nest[1:] if nest[0] == -1 else nest)]
            return ops.full(sizes, init_value, dtypes.pop(0) if len(dtypes) > 1 else dtypes[0])

        return filled(self.state_shape if shape is None else shape)


class _Cell(RNNCellBase):
    """One of the core's cells. Its gates lie one below another in each weight."""

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        attrs: tuple[ParamAttrLike, ...],
        proj_size: int = 0,
    ) -> None:
        super().__init__()
        name = type(self).__name__
        if operator.index(hidden_size) <= 0:
            raise ValueError(f"{name}: hidden_size must be positive, got {hidden_size}")
        if not 0 <= proj_size < hidden_size:
            raise ValueError(f"{name}: proj_size must be in [0, {hidden_size}), got {proj_size}")
        self._mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        rows = hidden_size * {"LSTM": 4, "GRU": 3}.get(mode, 1)
        self._add_weight("weight_ih", [rows, input_size], attrs[0])
        self._add_weight("weight_hh", [rows, proj_size or hidden_size], attrs[1])
        self._add_weight("bias_ih", [rows], attrs[2])
        self._add_weight("bias_hh", [rows], attrs[3])
        if proj_size:
            self._add_weight("weight_ho", [hidden_size, proj_size], attrs[1])
        self._weight_names = [*self._parameters]
        #: Those to which a stack of cells gives second names, such as `weight_ih_l0`.
        self._aliased = [
            name
            for name, attr in zip(self._weight_names, attrs, strict=False)
            if attr is not False or name.startswith("weight")
        ]

    def _add_weight(self, name: str, shape: list[int], attr: ParamAttrLike) -> None:
        is_bias, bound = len(shape) == 1, self.hidden_size**-0.5
        # Paddle keeps a weight that is turned off, frozen at a constant.
        start = Constant(0 if is_bias else 1) if attr is False else Uniform(-bound, bound)
        weight = self.create_parameter(shape, attr or None, None, is_bias, start)
        weight.stop_gradient |= attr is False
        self.add_parameter(name, weight)

    def _weights(self) -> list[Tensor]:
        return [getattr(self, name) for name in self._weight_names]

    def forward(self, inputs: Tensor, states: Any = None) -> tuple[Tensor, Any]:
        h, *c = ops.rnn_cell(inputs, [] if states is None else states, self._weights(), self._mode)
        return h, ((h, *c) if c else h)

    @property
    def state_shape(self) -> Any:
        return (self.hidden_size,)

    @property
    def state_dtype(self) -> Any:
        return self.weight_hh.dtype

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}"


class SimpleRNNCell(_Cell):
    """Elman's cell: tanh or relu of a linear map of the input and the state."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: str = "tanh",
        weight_ih_attr: ParamAttrLike = None,
        weight_hh_attr: ParamAttrLike = None,
        bias_ih_attr: ParamAttrLike = None,
        bias_hh_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        if activation not in ("tanh", "relu"):
            raise ValueError(f"SimpleRNNCell: activation must be tanh or relu, got {activation!r}")
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(f"RNN_{activation.upper()}", input_size, hidden_size, attrs)
        self.activation = activation

    def extra_repr(self) -> str:
        return super().extra_repr() + (", activation=relu" if self.activation == "relu" else "")


class GRUCell(_Cell):
    """A gated recurrent unit, with the gates reset, update and candidate."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: ParamAttrLike = None,
        weight_hh_attr: ParamAttrLike = None,
        bias_ih_attr: ParamAttrLike = None,
        bias_hh_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__("GRU", input_size, hidden_size, attrs)


class LSTMCell(_Cell):
    """Long short-term memory: the states (h, c), and the gates input, forget, candidate, output."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: ParamAttrLike = None,
        weight_hh_attr: ParamAttrLike = None,
        bias_ih_attr: ParamAttrLike = None,
        bias_hh_attr: ParamAttrLike = None,
        proj_size: int = 0,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__("LSTM", input_size, hidden_size, attrs, proj_size)
        self.proj_size = proj_size

    @property
    def state_shape(self) -> Any:
        return (self.proj_size or self.hidden_size,), (self.hidden_size,)
