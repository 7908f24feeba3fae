"""Exports small networks with real Paddle, and records an input and their outputs beside each."""

from pathlib import Path

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn


class Recurrent(nn.Layer):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(9, 3, padding_idx=0)
        self.lstm = nn.LSTM(3, 2, num_layers=2, direction="bidirect")
        self.gru = nn.GRU(4, 2)

    def forward(self, x):
        steps, (_, cell) = self.lstm(self.embedding(x))
        return F.softmax(self.gru(steps)[0][:, -1]), cell


class Attention(nn.Layer):
    def __init__(self):
        super().__init__()
        self.encoder = nn.TransformerEncoderLayer(4, 2, 6, activation="gelu")
        self.register_buffer("shift", paddle.randn([4]))

    def forward(self, x):
        mask = paddle.triu(paddle.full([x.shape[1], x.shape[1]], float("-inf")), 1)
        return [self.encoder(x + self.shift, mask).reshape([x.shape[0], -1])]


class Images(nn.Layer):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2D(2, 4, 3, stride=2, padding=[0, 1, 2, 1], bias_attr=False)
        self.norm = nn.BatchNorm2D(4)
        self.norm._mean.set_value(paddle.randn([4]))
        self.up = nn.Conv2DTranspose(4, 2, 3, 2, 1, 1)
        self.rest = nn.Sequential(
            nn.Conv2D(2, 2, 2, padding="SAME"), nn.GroupNorm(2, 2), nn.PReLU()
        )

    def forward(self, x):
        y = F.hardswish(self.norm(self.conv(x)))
        return [
            self.rest(self.up(y)),
            F.max_pool2d(x, 3, 2, ceil_mode=True),
            F.avg_pool2d(x, 3, 2, 1, exclusive=False),
            F.adaptive_avg_pool2d(x, 3),
            F.adaptive_max_pool2d(x, 2),
            F.interpolate(x, scale_factor=1.5, mode="bilinear"),
            F.interpolate(x, [4, 9], mode="bicubic", align_corners=True),
            F.interpolate(y, x.shape[2:]),
            F.pad(x, [1, 2, 0, 1], "reflect"),
            F.pixel_shuffle(y, 2),
            F.dropout(x, 0.25, training=False, mode="downscale_in_infer"),
        ]


class Functions(nn.Layer):
    def forward(self, x):
        picks = paddle.to_tensor([2, 0])
        return [
            *paddle.split(x, [1, -1], 1),
            *paddle.split(x, 2, 2),
            *paddle.unbind(x, 1),
            paddle.stack([x, 1 - x * 2]).unsqueeze([1, 0]).squeeze(0)[..., ::-2],
            paddle.where(x > 0, x**2, paddle.clip(x, -0.5, 0.5)).astype("float64"),
            paddle.gather(x, picks, 1) + paddle.index_select(x, picks, 1).flip(2).roll(1, 2),
            paddle.tile(x.max(1, keepdim=True), [2, 1]).expand([2, -1, -1, -1]).flatten(1, 2),
            paddle.matmul(x, x, transpose_x=True).tril(-1).cumsum(1).argmax(-1),
            F.normalize(x) + F.softplus(x) + F.elu(x) + F.mish(x) + F.relu6(x) + F.selu(x),
            F.hardtanh(x) + F.silu(x) + paddle.rsqrt(x.abs()) + paddle.ones_like(x).mean(),
            paddle.arange(x.shape[0]) // 2 + (x != 0).sum([1, 2]) % 5,
        ]


class Control(nn.Layer):
    """Also writes, ops with several results, and channels last."""

    def forward(self, x):
        y = paddle.zeros_like(x)
        for i in range(x.shape[0]):
            y[i] = 1 / x[i]
            if x[i].sum() > 0:
                y[i, ::2] = 5.0
        return [
            y,
            *paddle.topk(x, 2, axis=1),
            paddle.argsort(x, descending=True),
            paddle.masked_fill(x, (x > 0) & (x < 1), 7.0).logsumexp(1).squeeze(1),
            F.max_pool2d(x, 2, data_format="NHWC"),
            F.conv2d(x, paddle.ones([1, 2, 2, 2]), data_format="NHWC"),
        ]


paddle.seed(0)
random = np.random.default_rng(0)
for network, example in [
    (Recurrent, random.integers(0, 9, (3, 4))),
    (Attention, random.standard_normal((2, 3, 4), "float32")),
    (Images, random.standard_normal((2, 2, 6, 7), "float32")),
    (Functions, random.standard_normal((3, 3, 4), "float32")),
    (Control, random.standard_normal((4, 3, 4, 2), "float32")),
]:
    layer, prefix = network(), Path(__file__).with_name(network.__name__.lower())
    layer.eval()
    outputs = [y.numpy() for y in layer(paddle.to_tensor(example))]
    np.savez_compressed(prefix, example, *outputs)
    spec = paddle.static.InputSpec([None, *example.shape[1:]], example.dtype, "x")
    paddle.jit.save(layer, str(prefix), [spec])
    prefix.with_suffix(".pdiparams.info").unlink(missing_ok=True)
