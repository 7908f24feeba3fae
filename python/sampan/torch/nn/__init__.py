"""Modules, their parameters, and the functions beneath them."""

from sampan.torch.nn import functional as functional
from sampan.torch.nn import init as init
from sampan.torch.nn.modules import *  # noqa: F403
from sampan.torch.nn.parameter import Buffer as Buffer
from sampan.torch.nn.parameter import Parameter as Parameter
from sampan.torch.nn.parameter import UninitializedBuffer as UninitializedBuffer
from sampan.torch.nn.parameter import UninitializedParameter as UninitializedParameter

_lazy = ("utils",)
_lazy_names = {
    name: f"modules.{module}"
    for module, names in {
        "attention": ("MultiheadAttention",),
        "rnn": ("GRU", "LSTM", "RNN", "RNNBase"),
        "rnn_cell": ("GRUCell", "LSTMCell", "RNNCell", "RNNCellBase"),
        "transformer": (
            *("Transformer", "TransformerDecoder", "TransformerDecoderLayer"),
            *("TransformerEncoder", "TransformerEncoderLayer"),
        ),
    }.items()
    for name in names
}
