# tolerance: 1e-9
import torch
from torch import nn
from torch.nn.utils import rnn

torch.set_default_dtype(torch.float64)


def flat(value):
    if isinstance(value, torch.Tensor):
        return [value]
    return [x for part in value or () for x in flat(part)]


def digest(x):
    return [*x.shape], (x.flatten() * torch.arange(1, x.numel() + 1).sin()).sum().item()


def show(module, *args, **kwargs):
    results = flat(module(*args, **kwargs))
    print(module, [*module.state_dict()])
    sum((x * x).sum() for x in results).backward()
    print([digest(x) for x in results], digest(next(module.parameters()).grad))


def refused(call, *args):
    try:
        call(*args)
    except (RuntimeError, ValueError, AssertionError):
        return True
    return False


torch.manual_seed(0)
x = torch.randn(5, 3, 4)
for kind in (nn.RNN, nn.GRU, nn.LSTM):
    state = torch.randn(4, 3, 6)
    show(kind(4, 6), x)
    show(kind(4, 6, bias=False, batch_first=True), x)
    show(kind(4, 6, batch_first=True), x[0])
    deep = kind(4, 6, 2, dropout=0.4, bidirectional=True)
    states = (state, -state) if kind is nn.LSTM else state
    show(deep, x, states)
    packed = rnn.pack_padded_sequence(x, [2, 5, 3], enforce_sorted=False)
    out, last = deep.eval()(packed, states)
    print(out[1:], [digest(y) for y in flat([rnn.pad_packed_sequence(out, True, -1, 6), last])])
    print([len(cell) for cell in deep.all_weights], deep._flat_weights_names[-1])
    print(refused(deep, x, state[:2]), refused(deep, x[..., :3]))
show(nn.RNN(4, 6, 1, "relu"), x)
show(nn.LSTM(4, 6, 2, proj_size=3), x)
show(nn.RNNCell(4, 6, False, "relu"), x[0])
show(nn.GRUCell(4, 6), x[0, 0], torch.ones(6))
show(nn.LSTMCell(4, 6), x[0], (torch.ones(3, 6), torch.ones(3, 6)))
print(refused(lambda: nn.GRUCell(4, 6)(x[0], torch.ones(1, 6))))

pieces = [torch.tensor([1, 2, 3]), torch.tensor([4, 5]), torch.tensor([6])]
print(rnn.pad_sequence(pieces), rnn.pad_sequence(pieces, True, 9, "left"))
print(rnn.pack_sequence(pieces), rnn.unpack_sequence(rnn.pack_sequence(pieces[::-1], False)))
print(refused(lambda: rnn.pack_sequence(pieces[::-1])))

keys, hidden = torch.randn(2, 3, 4), torch.tensor([[False, True], [False, False], [True, False]])
show(nn.MultiheadAttention(4, 2, 0.3), x, keys, keys, hidden)
show(nn.MultiheadAttention(4, 2, 0.3), x, keys, keys, None, False, torch.randn(6, 5, 2))
show(nn.MultiheadAttention(4, 2, batch_first=True), x, x, x, attn_mask=torch.eye(3).bool())
show(nn.MultiheadAttention(4, 1, bias=False), x[0], x[1], x[2], average_attn_weights=False)
wide = nn.MultiheadAttention(4, 2, 0, True, True, True, 3, 2)
show(wide, x, keys[..., :3], keys[..., :2], hidden)
plain = nn.MultiheadAttention(4, 2)
print(refused(lambda: plain(x, keys, keys, hidden.t())))
print(refused(lambda: plain(x, keys, keys, attn_mask=torch.zeros(2, 5))))
print(refused(lambda: plain(x, x, x, is_causal=True)))

layer = nn.TransformerEncoderLayer(4, 2, 8, activation="gelu", norm_first=True, batch_first=True)
show(nn.TransformerEncoder(layer, 2, nn.LayerNorm(4), enable_nested_tensor=False), x)
causal = nn.Transformer.generate_square_subsequent_mask(5)
show(nn.TransformerDecoderLayer(4, 2, 8, bias=False), x, keys, causal, None, None, hidden, True)
