"""Each layer of torch.nn: how it prints, its state, its result and its gradients."""

import pickle
import warnings

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

warnings.simplefilter("ignore")
torch.set_default_dtype(torch.float64)
torch.manual_seed(0)


def digest(x):
    """A sum in which each element has a weight of its own."""
    weights = torch.arange(x.numel()).cos().reshape(x.shape)
    return (x * weights).sum()


def show(layer, *shapes, **options):
    inputs = [torch.randn(s, requires_grad=True) if isinstance(s, tuple) else s for s in shapes]
    result = layer(*(x * 1 for x in inputs), **options)
    first, *others = result if isinstance(result, tuple) else [result]
    digest(first).backward()
    grads = [x.grad for x in (*inputs, *layer.parameters()) if x.grad is not None]
    numbers = [first, *others, *grads, *layer.buffers()]
    print(layer, *layer.state_dict())
    print(" ", list(first.shape), *(f"{round(digest(x).item(), 5) + 0:.5f}" for x in numbers))


def call(function, *shapes, **settings):
    class Call(nn.Module):
        def forward(self, *inputs):
            return function(*inputs, **settings)

        def __repr__(self):
            return str(settings)

    show(Call(), *shapes)


signals, images, volumes = (2, 4, 7), (2, 4, 6, 7), (1, 4, 3, 4, 5)

show(nn.Linear(7, 3), signals)
show(nn.Linear(7, 3, bias=False), (7,))
show(nn.Bilinear(2, 3, 4), (5, 2), (5, 3))
show(nn.Flatten(0, 1), signals)
show(nn.Unflatten(1, (2, -1)), signals)
show(nn.Identity(3), signals)
show(nn.DataParallel(nn.Linear(7, 2)), signals)
show(nn.AdaptiveLogSoftmaxWithLoss(8, 10, [3, 6], 2.0), (3, 8), torch.tensor([1, 4, 9]))

show(nn.Conv1d(4, 2, 3, 2, 1, 2, 2, False), (4, 7))
show(nn.Conv2d(4, 2, (3, 2), (2, 1), (1, 2)), images)
show(nn.Conv2d(4, 2, 2, padding="same", dilation=3), images)
show(nn.Conv2d(4, 2, 3, padding=(1, 2), padding_mode="circular"), images)
show(nn.Conv3d(4, 2, 2, padding="same", padding_mode="reflect"), volumes)
show(nn.ConvTranspose1d(4, 2, 3, 2, 1, 1), signals)
show(nn.ConvTranspose2d(4, 2, 3, 2, groups=2), images, output_size=(14, 15))
show(nn.ConvTranspose3d(4, 1, 2, dilation=2), volumes)

show(nn.MaxPool1d(3, 2, 1), signals)
show(nn.MaxPool2d(np.int64(2)), images)
show(nn.MaxPool2d(3, 2, 1, 2, True, True), images)
show(nn.MaxPool3d(2, 1, return_indices=True), volumes)
show(nn.AvgPool1d(3, 2, 1), signals)
show(nn.AvgPool2d(3, 2, 1, True, False), images)
show(nn.AvgPool2d(3, 2, 1, True, divisor_override=2), images)
show(nn.LPPool2d(2, 2, ceil_mode=True), images)
show(nn.LPPool1d(2, 2), torch.zeros(1, 4, requires_grad=True))
show(nn.AdaptiveAvgPool2d((None, 3)), images)
show(nn.AdaptiveMaxPool1d(3, True), signals)
show(nn.FractionalMaxPool2d(2, output_ratio=0.5), images)
for window in ((2, 2, 0), (3, 2, 1)):
    values, places = F.max_pool2d(torch.randn(images), *window, return_indices=True)
    show(nn.MaxUnpool2d(*window), values.requires_grad_(), places, output_size=images)

for norm in (nn.BatchNorm2d(4, 1e-3, 0.3), nn.BatchNorm2d(4, momentum=None, affine=False)):
    norm(torch.randn(images))
    show(norm, images)
    show(norm.eval(), images)
show(nn.BatchNorm1d(4, track_running_stats=False).eval(), (5, 4))
show(nn.InstanceNorm1d(4), (4, 7))
show(nn.InstanceNorm2d(4, affine=True, track_running_stats=True), images)
show(nn.LayerNorm([4, 7], bias=False), signals)
show(nn.RMSNorm(7), signals)
show(nn.GroupNorm(2, 4), images)
show(nn.LocalResponseNorm(2, 0.5), images)

lazy = nn.Sequential(nn.LazyConv2d(2, 3), nn.LazyBatchNorm2d(), nn.Flatten(), nn.LazyLinear(2))
print(lazy, lazy[0].weight, lazy[0].has_uninitialized_params())
show(lazy, images)
show(nn.LazyConvTranspose1d(2, 3, groups=2), signals)
show(nn.LazyInstanceNorm1d(), signals)
loaded = nn.LazyLinear(2)
loaded.load_state_dict(nn.Linear(7, 2).state_dict())
show(loaded, signals)

for dropout in (nn.Dropout(0.3), nn.Dropout(0.3, True), nn.AlphaDropout(0.3)):
    show(dropout, signals)
    call(lambda x, layer: layer(x.permute(2, 0, 1)), signals, layer=dropout)
show(nn.Dropout().eval(), signals)
show(nn.Dropout1d(), signals)
show(nn.Dropout2d(), images)
show(nn.Dropout3d(), images)
show(nn.FeatureAlphaDropout(), images)

ids = torch.tensor([4, 1, 1, 0, 3, 4])
show(nn.Embedding(5, 3, -1), ids)
show(nn.Embedding(5, 3, max_norm=1.0, scale_grad_by_freq=True), ids)
show(nn.Embedding.from_pretrained(torch.randn(5, 2), False, padding_idx=1), ids)
show(nn.EmbeddingBag(5, 3, padding_idx=0), ids.reshape(2, 3))
show(nn.EmbeddingBag(5, 3, mode="max"), ids, torch.tensor([0, 2, 2]))
show(nn.EmbeddingBag(5, 3, mode="sum"), ids, torch.tensor([0, 4]), (6,))
print(F.one_hot(ids[:2]), F.relu6(ids * 2), F.threshold(ids, 1, 7))

# The kinks are among these.
points = [-30, -3, -1, -0.5, -0.2, 0, 0.2, 0.5, 1, 3, 6, 30]
for activation in (
    *(nn.CELU(0.5), nn.ELU(0.3, True), nn.GELU(), nn.GELU("tanh"), nn.GLU(), nn.Hardshrink()),
    *(nn.Hardsigmoid(), nn.Hardswish(), nn.Hardtanh(-3, 0.5), nn.LeakyReLU(0.2, True), nn.Mish()),
    *(nn.LogSigmoid(), nn.LogSoftmax(0), nn.PReLU(), nn.RReLU(), nn.RReLU().eval(), nn.ReLU()),
    *(nn.ReLU(True), nn.ReLU6(), nn.SELU(), nn.SiLU(True), nn.Sigmoid(), nn.Softmax()),
    *(nn.Softmin(0), nn.Softplus(2, 1), nn.Softshrink(), nn.Softsign(), nn.Tanh()),
    *(nn.Tanhshrink(), nn.Threshold(0.5, 7)),
):
    show(pickle.loads(pickle.dumps(activation)), torch.tensor(points, requires_grad=True))
show(nn.LeakyReLU(), signals)
show(nn.Softmax2d(), images)
call(F.gumbel_softmax, signals, tau=0.5, hard=True, dim=1)
call(F.normalize, signals, p=1, dim=2)
show(nn.CosineSimilarity(-1), (2, 1, 3), (4, 3))
show(nn.PairwiseDistance(1, keepdim=True), (2, 3), (3,))

attend = F.scaled_dot_product_attention
call(attend, images, images, images, is_causal=True, scale=0.3)
call(attend, images, (2, 2, 5, 7), (2, 2, 5, 3), enable_gqa=True, dropout_p=0.3)
call(attend, signals, signals, signals, attn_mask=torch.eye(4) == 0)

show(nn.ZeroPad2d((1, 0, -1, 2)), images)
show(nn.ConstantPad1d(2, 3.5), signals)
show(nn.ReflectionPad2d((2, 1, 0, 3)), images)
show(nn.ReplicationPad3d(1), volumes)
show(nn.CircularPad1d((-1, 2)), signals)
show(nn.Upsample(scale_factor=2), images)
show(nn.UpsamplingBilinear2d((4, 9)), images)
for mode in ("nearest-exact", "area", "bilinear", "bicubic"):
    call(F.interpolate, images, scale_factor=(0.6, 1.7), mode=mode)
call(F.interpolate, images, size=3, mode="bilinear", antialias=True)
call(F.grid_sample, images, (2, 3, 3, 2), padding_mode="reflection")
call(F.affine_grid, (2, 2, 3), size=images)
show(nn.PixelShuffle(2), (4, 2, 3))
show(nn.PixelUnshuffle(2), (2, 1, 1, 2, 4))
show(nn.ChannelShuffle(2), signals)
show(nn.Unfold((2, 3), 1, 1, 2), images)
show(nn.Fold((4, 5), 2), (1, 8, 12))

x = torch.randn(images)
for mistake in (
    lambda: nn.Linear(3, 2)(x),
    lambda: nn.Linear(7, 2)(x.float()),
    lambda: nn.Linear(7, 2)(x.numpy()),
    lambda: nn.Conv2d(3, 2, 1)(x),
    lambda: nn.Conv2d(4, 2, 7, 2)(x),
    lambda: nn.Conv2d(4, 2, 1)(x[0, 0]),
    lambda: nn.Conv2d(4, 3, 1, groups=2),
    lambda: nn.Conv2d(4, 2, 1, 2, "same"),
    lambda: nn.ConvTranspose2d(4, 2, 3, 2)(x, (15, 15)),
    lambda: nn.MaxPool2d(7)(x),
    lambda: nn.MaxPool2d(2, padding=2)(x),
    lambda: nn.MaxPool2d(),
    lambda: nn.BatchNorm1d(4)(x),
    lambda: nn.BatchNorm2d(3)(x),
    lambda: nn.BatchNorm2d(4)(x[:1, :, :1, :1]),
    lambda: nn.LayerNorm(4)(x),
    lambda: nn.Dropout(1.5),
    lambda: nn.Embedding(4, 2)(ids),
    lambda: nn.Embedding(4, 2)(x),
    lambda: nn.CircularPad2d(7)(x),
    lambda: nn.Softmax(axis=1),
):
    try:
        print("accepted", mistake())
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        print(isinstance(error, RuntimeError), isinstance(error, IndexError))
