"""Layers that run a cell along each sequence of a batch."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.layer._cells import GRUCell, LSTMCell, RNNCellBase, SimpleRNNCell
from sampan.nn.layer.container import LayerList
from sampan.nn.layer.layers import Layer
from sampan.utils import flatten, map_structure

__all__ = [
    "GRU",
    "LSTM",
    "RNN",
    "BiRNN",
    "GRUCell",
    "LSTMCell",
    "RNNCellBase",
    "SimpleRNN",
    "SimpleRNNCell",
]


def where_rows(chosen: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """`where`, with a condition over the leading axes."""
    return ops.where(chosen.reshape([*chosen.shape, *[1] * (x.ndim - chosen.ndim)]), x, y)


def _finite_padding(is_within: Tensor, x: Tensor) -> Tensor:
    """A NaN beyond a sequence's length would reach the gradients of the cell's weights."""
    if not ops.is_floating_point(x):
        return x
    return where_rows(is_within, x, ops.where(ops.isfinite(x), x, 0))


def _unroll(
    cell: Any,
    inputs: Any,
    states: Any,
    lengths: Tensor | None,
    time_major: bool,
    is_reverse: bool,
    options: dict[str, Any],
) -> tuple[Any, Any]:
    axis = 0 if time_major else 1
    if not (steps := flatten(inputs)[0].shape[axis]):
        raise ValueError("RNN: the input must have at least one step")
    if states is None:
        states = cell.get_initial_states(batch_ref=inputs, batch_dim_idx=1 - axis)
    # Iterators are leaves of a nest, which lists are not.
    order = -1 if is_reverse else 1
    slices = map_structure(lambda x: iter(ops.unbind(x, axis)[::order]), inputs)
    outputs = []
    for step in range(steps)[::order]:
        given = map_structure(next, slices)
        if lengths is not None:
            given = map_structure(partial(_finite_padding, lengths > step), given)
        output, after = cell(given, states, **options)
        if lengths is not None:
            after = map_structure(partial(where_rows, lengths > step), after, states)
        outputs.append(output)
        states = after
    return map_structure(lambda *parts: ops.stack(parts, axis), *outputs[::order]), states


class RNN(Layer):
    """Runs any cell, and gives its outputs and its last states."""

    def __init__(self, cell: Layer, is_reverse: bool = False, time_major: bool = False) -> None:
        super().__init__()
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        way = self.time_major, self.is_reverse
        return _unroll(self.cell, inputs, initial_states, sequence_length, *way, kwargs)


class BiRNN(Layer):
    """Runs one cell forwards and one backwards, and joins their outputs."""

    def __init__(self, cell_fw: Layer, cell_bw: Layer, time_major: bool = False) -> None:
        super().__init__()
        if len(sizes := {cell_fw.input_size, cell_bw.input_size}) > 1:
            raise ValueError(f"BiRNN: the cells must have one input_size, got {sorted(sizes)}")
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        first_fw, first_bw = (None, None) if initial_states is None else initial_states
        common = sequence_length, self.time_major
        forth, last_fw = _unroll(self.cell_fw, inputs, first_fw, *common, False, kwargs)
        back, last_bw = _unroll(self.cell_bw, inputs, first_bw, *common, True, kwargs)
        return map_structure(lambda *ways: ops.concat(ways, -1), forth, back), (last_fw, last_bw)


class RNNBase(LayerList):
    """Layers of the core's cells, which one op runs. The sublayers only hold the weights."""

    def __init__(
        self,
        new_cell: Callable[[int], Layer],
        input_size: int,
        num_layers: int,
        direction: str,
        time_major: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        name = type(self).__name__
        if direction not in ("forward", "bidirect", "bidirectional"):
            raise ValueError(f"{name}: direction must be forward or bidirect, got {direction!r}")
        if num_layers < 1:
            raise ValueError(f"{name}: num_layers must be positive, got {num_layers}")
        self.input_size, self.num_layers, self.dropout = input_size, num_layers, dropout
        self.time_major, self.num_directions = time_major, 1 if direction == "forward" else 2
        aliases = []
        for depth in range(num_layers):
            cells = [new_cell(input_size) for _ in range(self.num_directions)]
            runner: Any = RNN if len(cells) == 1 else BiRNN
            self.append(runner(*cells, time_major=time_major))
            input_size = cells[0].weight_hh.shape[1] * len(cells)
            for cell, suffix in zip(cells, ("", "_reverse"), strict=False):
                aliases += [f"{kind}_l{depth}{suffix}" for kind in cell._aliased]
        self.mode, self.hidden_size = cell._mode, cell.hidden_size
        # Paddle's checkpoints have these keys too. It deals them out in order, which after a
        # projection or a bias that is turned off gives them to other weights than they name.
        for alias, parameter in zip(aliases, self.parameters(), strict=False):
            self.add_parameter(alias, parameter)

    def flatten_parameters(self) -> None:
        """The kernels take the weights wherever they lie, so there is nothing to rearrange."""

    def forward(
        self, inputs: Tensor, initial_states: Any = None, sequence_length: Tensor | None = None
    ) -> tuple[Tensor, Any]:
        outputs, *states = ops.rnn(
            inputs,
            [] if initial_states is None else initial_states,
            [weight for layer in self for cell in layer.children() for weight in cell._weights()],
            self.mode,
            self.num_layers,
            self.num_directions == 2,
            bool(self.time_major),
            sequence_length,
            self.dropout if self.training else 0.0,
        )
        return outputs, (tuple(states) if len(states) > 1 else states[0])

    def extra_repr(self) -> str:
        defaults = {"num_layers": 1, "time_major": False, "dropout": 0}
        others = (f", {k}={getattr(self, k)}" for k in defaults if getattr(self, k) != defaults[k])
        return f"{self.input_size}, {self.hidden_size}{''.join(others)}"


class SimpleRNN(RNNBase):
    """Layers of `SimpleRNNCell`. It gives the outputs and the last h of each cell."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        activation: str = "tanh",
        weight_ih_attr: ParamAttrLike = None,
        weight_hh_attr: ParamAttrLike = None,
        bias_ih_attr: ParamAttrLike = None,
        bias_hh_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        layout = input_size, num_layers, direction, time_major, dropout
        super().__init__(lambda size: SimpleRNNCell(size, hidden_size, activation, *attrs), *layout)
        self.activation = activation


class GRU(RNNBase):
    """Layers of `GRUCell`. It gives the outputs and the last h of each cell."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: ParamAttrLike = None,
        weight_hh_attr: ParamAttrLike = None,
        bias_ih_attr: ParamAttrLike = None,
        bias_hh_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        layout = input_size, num_layers, direction, time_major, dropout
        super().__init__(lambda size: GRUCell(size, hidden_size, *attrs), *layout)


class LSTM(RNNBase):
    """Layers of `LSTMCell`. It gives the outputs and the last (h, c) of each cell."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: ParamAttrLike = None,
        weight_hh_attr: ParamAttrLike = None,
        bias_ih_attr: ParamAttrLike = None,
        bias_hh_attr: ParamAttrLike = None,
        proj_size: int = 0,
        name: str | None = None,
    ) -> None:
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        layout = input_size, num_layers, direction, time_major, dropout
        super().__init__(lambda size: LSTMCell(size, hidden_size, *attrs, proj_size), *layout)
        self.proj_size = proj_size
