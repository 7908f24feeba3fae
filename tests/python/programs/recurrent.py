"""Recurrent layers: their keys, and their results after one seed."""

import paddle
from paddle import nn


def show(label, nest):
    for x in paddle.utils.flatten(nest):
        weighted = x.flatten() * paddle.arange(x.size).astype(x.dtype).cos()
        print(label, list(x.shape), f"{float(weighted.sum()):.6f}")


paddle.set_default_dtype("float64")
paddle.seed(3)
x, lengths = paddle.randn([3, 4, 2]), paddle.to_tensor([4, 1, 3])

for kind in (nn.SimpleRNN, nn.GRU, nn.LSTM):
    plain, deep = kind(2, 3), kind(2, 3, 2, "bidirect", True, 0.5).eval()
    print(plain, deep, *deep.state_dict(), [p.name for p in plain.parameters()])
    outputs, states = plain(x)
    print(type(states).__name__)
    show("plain", (outputs, states))
    show("resumed", plain(x, states, lengths))
    show("deep", deep(x.transpose([1, 0, 2]), sequence_length=lengths))
show("relu", nn.SimpleRNN(2, 3, activation="relu")(x))
show("dropout", nn.LSTM(2, 3, 2, dropout=0.5)(x))

projecting = nn.LSTM(2, 3, 2, proj_size=1)
print({key: list(value.shape) for key, value in projecting.state_dict().items()})
show("projecting", projecting(x))
unbiased = nn.GRUCell(2, 3, bias_hh_attr=False)
print([(p.name, p.stop_gradient) for p in unbiased.parameters()], unbiased.state_shape)

for cell in (nn.SimpleRNNCell(2, 3, "relu"), unbiased, nn.LSTMCell(2, 3)):
    print(cell)
    show("step", cell(x[:, 1], cell(x[:, 0])[1]))
    show("reversed", nn.RNN(cell, is_reverse=True)(x, None, lengths))
    show("time major", nn.RNN(cell, time_major=True)(x))
show("both ways", nn.BiRNN(nn.LSTMCell(2, 3), nn.LSTMCell(2, 3))(x, sequence_length=lengths))


class Tally(nn.RNNCellBase):
    state_shape = ((2,), (1,))

    def forward(self, inputs, states, rate):
        total = states[0] + inputs["a"] * inputs["b"] * rate
        return [total, -total], (total, states[1] + 1)


show("nested", nn.RNN(Tally())({"a": x, "b": x + 1}, rate=0.5))
show("initial", Tally().get_initial_states(x, init_value=2.0, batch_dim_idx=1))

words, cell, scores = nn.Embedding(6, 4), nn.LSTMCell(4, 4), nn.Linear(4, 6)
scores.weight.set_value(scores.weight * 8)
decoder = nn.BeamSearchDecoder(cell, 0, 1, 3, words, scores)
start = paddle.randn([2, 4]), paddle.randn([2, 4])
ids, last, sizes = nn.dynamic_decode(decoder, start, max_step_num=4, return_length=True)
print(ids.tolist(), sizes.tolist(), last.finished.tolist())
show("beams", (last.log_probs, last.cell_states))
