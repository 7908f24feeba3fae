import paddle
from paddle import nn
from spec import Case, Record, X, ints

GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}


def small(*shape):
    return X(*shape, low=-1, high=1)


def weights(mode, inputs):
    rows = GATES[mode] * 2
    return [small(rows, inputs), small(rows, 2), small(rows), small(rows)]


def states(mode, *leading):
    return [small(*leading, 2)] * (2 if mode == "LSTM" else 1)


def cell(inputs, states, weights, mode):
    hidden = weights[0].shape[0] // GATES[mode]
    kind = {"GRU": nn.GRUCell, "LSTM": nn.LSTMCell}.get(mode)
    layer = kind(1, hidden) if kind else nn.SimpleRNNCell(1, hidden, mode[4:].lower())
    names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh", "weight_ho")
    vars(layer).update(zip(names, weights, strict=False), proj_size=len(weights) - 4)
    states = states or [paddle.zeros([len(inputs), hidden], inputs.dtype)] * 2
    return paddle.utils.flatten(layer(inputs, states if mode == "LSTM" else states[0])[1])


def rnn(x, states, weights, mode, layers=1, both_ways=False, time_major=False, lengths=None):
    """Paddle's own kernel, which takes every cell's matrices before any bias."""
    x = x if time_major else x.transpose([1, 0, 2])
    ordered = [w for start in (0, 2) for i, w in enumerate(weights) if i % 4 - start in (0, 1)]
    settings = (0.0, both_ways, x.shape[2], 2, layers, mode, 0, False)
    out, _, last = paddle._C_ops.rnn(x, states, ordered, lengths, paddle.Tensor(), *settings)
    return [out if time_major else out.transpose([1, 0, 2]), *last]


def stacked(mode, lengths):
    both_layers = weights(mode, 3) * 2 + weights(mode, 4) * 2
    return Case(X(3, 2, 3), states(mode, 4, 2), both_layers, mode, 2, True, True, lengths)


PROJECTING = [small(8, 3), small(8, 1), small(8), small(8), small(2, 1)]

RECORDS = [
    Record(
        "rnn_cell",
        [
            *(Case(X(2, 3), states(mode, 2), weights(mode, 3), mode) for mode in GATES),
            Case(X(2, 3), [X(1, 2)], weights("GRU", 3), "GRU"),
            Case(X(2, 3), [], weights("LSTM", 3), "LSTM"),
            Case(X(2, 3), [X(2, 1), X(2, 2)], PROJECTING, "LSTM"),
        ],
        reference=cell,
    ),
    Record(
        "rnn",
        [
            *(Case(X(2, 4, 3), states(mode, 1, 2), weights(mode, 3), mode) for mode in GATES),
            stacked("LSTM", None),
            stacked("GRU", None),
            # With lengths, Paddle's gradients disagree with the differences of its own results.
            stacked("LSTM", ints([3, 1])).where(grad="differences"),
            stacked("GRU", ints([2, 3])).where(grad="differences"),
        ],
        reference=rnn,
    ),
]
