import numpy as np
import paddle
from paddle import nn
from paddle.static import InputSpec
from paddle.utils import unique_name


def convnet():
    return nn.Sequential(
        nn.Sequential(nn.Conv2D(4, 8, 3, groups=2), nn.BatchNorm2D(8), nn.ReLU(), nn.MaxPool2D(2)),
        nn.Conv2DTranspose(8, 6, 2, bias_attr=False),
        nn.LeakyReLU(),
        nn.AvgPool2D(2),
        nn.AdaptiveAvgPool2D(3),
        nn.Flatten(),
        nn.Dropout(),
        nn.Linear(54, 1000),
    )


class Doubler(nn.Layer):
    def forward(self, x):
        return 2 * x


class Reader(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words, self.lstm = nn.Embedding(50, 8), nn.LSTM(8, 16, num_layers=2)
        self.heads = nn.LayerList([nn.Linear(16, 3), nn.Linear(5, 3)])
        self.twice = Doubler()
        self.words.weight.stop_gradient = True

    def forward(self, words, extra):
        states, _ = self.lstm(self.twice(self.words(words)))
        return self.twice(self.heads[0](states[:, -1]) + self.heads[1](extra))


with unique_name.guard():
    net = convnet()
    print(paddle.summary(net, (None, 4, 32, 32)), net.training)
    paddle.summary(net[0], input=paddle.to_tensor(np.ones([64, 4, 32, 32], "float32")))
    paddle.summary(nn.Linear(3, 2), InputSpec([-1, 3]))
    paddle.summary(Reader(), [(2, 7), (2, 5)], dtypes=["int64", "float32"])
    paddle.Model(nn.Sequential(nn.Linear(3, 2)), InputSpec([4, 3], name="x")).summary()
    print(paddle.summary(nn.ReLU(), 5))


def count_doubling(layer, inputs, output):
    layer.total_ops += int(output.numel())


with unique_name.guard():
    net = nn.Sequential(convnet(), Doubler())
    print(paddle.flops(net, [2, 4, 32, 32], {Doubler: count_doubling}, print_detail=True))
    print(paddle.flops(net, [1, 4, 20, 20]), net.training, len(net.state_dict()))

for size in (None, (None, -1, 3), (0, 3)):
    try:
        paddle.summary(nn.Linear(3, 2), size)
    except ValueError:
        print("refused", size)
