"""Every activation, loss, distance and dropout layer, with settings that are not its defaults."""

import paddle
from paddle import nn

T = paddle.to_tensor
paddle.seed(5)
x, y, z = (paddle.randn([2, 4]) * 2 for _ in range(3))
image, weights = paddle.randn([2, 4, 1, 2]), T([0.5, 1.0, 2.0, 4.0])
chances, answers = paddle.rand([2, 4]), T([[1.0, 0, 0, 1], [0, 0, 1, 0]])
classes, signs = T([3, 1]), 2 * answers - 1


def show(layer, *inputs, **options):
    paddle.seed(1)
    out = layer(*inputs, **options)
    print(layer, list(out.shape), *(f"{v + 0.0:.7e}" for v in out.flatten().tolist()))


for name in [
    "ReLU",
    "ReLU6",
    "Sigmoid",
    "LogSigmoid",
    "Hardsigmoid",
    "Tanh",
    "Tanhshrink",
    "Softsign",
    "Swish",
    "Hardswish",
    "Mish",
    "Silu",
    "LeakyReLU",
    "ThresholdedReLU",
    "ELU",
    "CELU",
    "SELU",
    "GELU",
    "Softplus",
    "Hardtanh",
    "Hardshrink",
    "Softshrink",
    "Softmax",
    "LogSoftmax",
    "GLU",
    "RReLU",
    "PReLU",
    "Dropout",
    "AlphaDropout",
    "FeatureAlphaDropout",
]:
    show(getattr(nn, name)(), x)
for layer in (
    nn.ReLU("named"),
    nn.LeakyReLU(0.2, "named"),
    nn.ThresholdedReLU(0.5, -1.0),
    nn.ELU(0.5),
    nn.CELU(0.5),
    nn.SELU(1.5, 0.5),
    nn.GELU(True),
    nn.Softplus(2, 1),
    nn.Hardtanh(-0.5, 2.0),
    nn.Hardshrink(lambd=1.5),
    nn.Softshrink(1.5),
    nn.Softmax(0),
    nn.LogSoftmax(0),
    nn.GLU(dim=0),
    nn.PReLU(4, 0.5),
    nn.Dropout(0.25, axis=1, mode="downscale_in_infer", name="named"),
):
    show(layer, x)
for layer in (nn.Maxout(2), nn.Softmax2D(), nn.Dropout2D(0.25), nn.Dropout2D(0.5, "NHWC")):
    show(layer, image)
show(nn.Dropout3D(), image.unsqueeze(-1))
for layer in (nn.RReLU(0.25, 0.5), nn.Dropout(), nn.AlphaDropout(), nn.Dropout2D()):
    layer.eval()
    show(layer, image[:1])
print(list(nn.PReLU().state_dict()))

show(nn.CrossEntropyLoss(), x, target=classes)
show(nn.CrossEntropyLoss(weights, 1, "none"), x, classes.unsqueeze(1))
show(nn.CrossEntropyLoss(soft_label=True, axis=0, use_softmax=False), chances, answers)
show(nn.CrossEntropyLoss(label_smoothing=0.25), x, classes)
show(nn.NLLLoss(weights, 1, "sum"), x, classes)
show(nn.MSELoss("sum"), x, y)
show(nn.L1Loss("sum"), x, y)
show(nn.SmoothL1Loss("sum", 2.0, False), x, y)
show(nn.BCELoss(weights, "sum"), chances, answers)
show(nn.BCEWithLogitsLoss(weights, "sum", 1 / weights), x, answers)
show(nn.KLDivLoss("batchmean", True), x, y)
show(nn.PoissonNLLLoss(False, True, 0.5, "sum"), chances, y.abs())
show(nn.GaussianNLLLoss(True, 0.5, "sum"), x, y, chances)
show(nn.SoftMarginLoss("sum"), x, signs)
show(nn.MultiLabelSoftMarginLoss(weights, "none"), x, answers)
show(nn.MultiMarginLoss(2, 3.0, weights, "none"), x, classes)
show(nn.MultiLabelMarginLoss("none"), x, T([[2, 0, -1, 0], [1, -1, 0, 0]]))
show(nn.HingeEmbeddingLoss(2.0, "sum"), x, signs)
show(nn.MarginRankingLoss(0.5, "sum"), x, y, signs)
show(nn.CosineEmbeddingLoss(-0.9, "none"), x, y, T([1, -1]))
show(nn.TripletMarginLoss(9.0, 1.0, 0.5, True, "none"), x, y, z)
show(nn.TripletMarginWithDistanceLoss(None, 9.0, True, "none"), x, y, z)
show(nn.CosineSimilarity(dim=0, eps=2.0), x, y)
show(nn.PairwiseDistance(), x, y)
show(nn.PairwiseDistance(1.0, 0.5, True), x, y)

letters = T([[1, 2], [2, 0]], "int32")
show(nn.CTCLoss(3, "none"), paddle.randn([4, 2, 4]), letters, T([4, 3]), T([2, 1]))
lengths = T([2, 1], "int32")
show(nn.RNNTLoss(3, 0.0, "none"), paddle.randn([2, 2, 3, 4]), letters, lengths, lengths)

adaptive = nn.AdaptiveLogSoftmaxWithLoss(4, 6, [2, 4], div_value=2.0, head_bias=True)
print(*(f"{v:.7e}" for v in adaptive(x, classes)[0].tolist()))
print(*(f"{v:.7e}" for v in adaptive.log_prob(x)[0].tolist()))


class Masked(nn.CrossEntropyLoss):
    def forward(self, scores, label):
        self.reduction = "none"
        return super().forward(scores, label) * T([1.0, 0.0])


show(Masked(), x, classes)
