"""From one seed, the first 20 losses under SGD."""

# tolerance: 1e-6

import paddle
from paddle import nn


class Reader(nn.Layer):
    def __init__(self, body):
        super().__init__()
        self.words, self.body, self.head = nn.Embedding(11, 8, padding_idx=0), body, nn.Linear(8, 3)

    def forward(self, ids):
        steps = self.body(self.words(ids))
        return self.head((steps[0] if isinstance(steps, tuple) else steps).mean(1))


def train(label, net, inputs):
    batches = [(inputs(), paddle.randint(0, 3, [6, 1])) for _ in range(4)]
    optimizer = paddle.optimizer.SGD(0.25, net.parameters())
    for x, labels in batches * 5:
        loss = nn.functional.cross_entropy(net(x), labels)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        print(label, loss.dtype, f"{float(loss):.9f}")


def sentences():
    return paddle.randint(0, 11, [6, 5])


paddle.seed(2)
for dtype in ("float32", "float64"):
    paddle.set_default_dtype(dtype)
    hidden = nn.Linear(12, 16), nn.ReLU(), nn.Linear(16, 8), nn.Tanh()
    mlp = nn.Sequential(nn.Flatten(), *hidden, nn.Linear(8, 3))
    train("MLP", mlp, lambda: paddle.randn([6, 3, 4]))
train("LSTM", Reader(nn.LSTM(8, 4, 2, "bidirect")), sentences)
train("GRU", Reader(nn.GRU(8, 8)), sentences)
train("encoder", Reader(nn.TransformerEncoderLayer(8, 2, 16, dropout=0.0)), sentences)
