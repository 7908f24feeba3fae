# The convolution, pooling, normalisation and resizing layers: how they print, what they save, the
# weights that they start from, and what they compute.
import paddle
from paddle import nn


def digest(x):
    """Two numbers that depend on every element and its place. The offsets keep them from zero."""
    flat = x.flatten().astype("float64")
    waves = paddle.arange(flat.shape[0], dtype="float64").cos()
    size, mix = float(flat.abs().mean()) + 1, float((flat * waves).sum()) + 100
    return f"{list(x.shape)} {size:.7f} {mix:.5f}"


def show(layer, *shape):
    print(layer)
    for key, value in layer.state_dict().items():
        print(" ", key, value.name, value.stop_gradient, digest(value))
    print("  gives", digest(layer(paddle.randn(shape))))
    return layer


paddle.seed(3)
with paddle.utils.unique_name.guard():
    show(nn.Conv1D(2, 4, 3, padding=1, padding_mode="circular", bias_attr=False), 2, 2, 5)
    show(nn.Conv2D(4, 6, (3, 2), 2, [1, 0], groups=2), 2, 4, 6, 5)
    show(nn.Conv2D(2, 3, 3, padding=2, dilation=2, padding_mode="reflect"), 1, 2, 4, 4)
    show(nn.Conv2D(2, 3, 3, padding="SAME", data_format="NHWC"), 1, 4, 5, 2)
    show(nn.Conv3D(1, 2, 2, bias=False), 1, 1, 3, 3, 3)
    show(nn.Conv1DTranspose(4, 2, 3, 2, 1, 1, 2), 1, 4, 3)
    up = show(nn.Conv2DTranspose(3, 2, 3, 2, output_padding=1), 1, 3, 2, 2)
    print(digest(up(paddle.randn([1, 3, 2, 2]), output_size=[5, 6])))
    show(nn.Conv3DTranspose(2, 1, 2, dilation=2), 1, 2, 2, 2, 2)

    show(nn.BatchNorm1D(3), 4, 3)
    show(nn.BatchNorm3D(2, weight_attr=False, name="deep"), 2, 2, 2, 2, 2)
    show(nn.BatchNorm(3, act="relu"), 2, 3, 2, 2)
    show(nn.BatchNorm(3, is_test=True), 2, 3, 2, 2)
    show(nn.BatchNorm2D(3, use_global_stats=True), 2, 3, 2, 2)
    running = show(nn.BatchNorm2D(2, momentum=0.5, data_format="NHWC"), 3, 2, 2, 2)
    running(paddle.randn([2, 1, 2, 2]) * 3 + 1)
    print(len(running.parameters()), len(running.buffers()), running._mean.trainable)
    running.eval()
    show(running, 1, 2, 2, 2)
    print(nn.SyncBatchNorm.convert_sync_batchnorm(nn.Sequential(nn.BatchNorm2D(2), nn.ReLU())))
    show(nn.LayerNorm([2, 3], bias_attr=False), 2, 2, 3)
    show(nn.LayerNorm(4, eps=1e-3, elementwise_affine=False), 2, 4)
    show(nn.GroupNorm(2, 4), 2, 4, 2, 2)
    show(nn.InstanceNorm1D(2), 2, 2, 5)
    show(nn.InstanceNorm2D(2, weight_attr=False, bias_attr=False), 2, 2, 2, 3)
    spectral = show(nn.SpectralNorm([2, 3, 2], 1, 2), 2, 3, 2)
    show(spectral, 2, 3, 2)
    show(nn.LocalResponseNorm(3, 0.5), 1, 4, 2, 2)

signal, image, volume = (1, 2, 7), (1, 4, 4, 6), (1, 1, 4, 3, 4)
for layer, shape in [
    (nn.MaxPool1D(2), signal),
    (nn.MaxPool2D(3, 2, 1), image),
    (nn.MaxPool3D(2, ceil_mode=True), volume),
    (nn.AvgPool1D(3, 2, 1, False), signal),
    (nn.AvgPool2D(kernel_size=(2, 3), stride=1), image),
    (nn.AvgPool3D(2, divisor_override=3), volume),
    (nn.LPPool1D(2, 3), signal),
    (nn.LPPool2D(2, 2, 1), image),
    (nn.AdaptiveAvgPool1D(3), signal),
    (nn.AdaptiveAvgPool2D((1, 1)), image),
    (nn.AdaptiveAvgPool3D(output_size=2), volume),
    (nn.AdaptiveMaxPool2D(3, return_indices=False), image),
    (nn.FractionalMaxPool2D([3, 4], random_u=0.4), image),
    (nn.Upsample(scale_factor=2), image),
    (nn.Upsample([3, 7], mode="bicubic"), image),
    (nn.UpsamplingNearest2D(5), image),
    (nn.UpsamplingBilinear2D(scale_factor=1.5), image),
    (nn.Pad1D(2, "replicate"), signal),
    (nn.Pad2D([1, 0, 2, 1], value=3.0), image),
    (nn.ZeroPad2D(1), image),
    (nn.ConstantPad1D((0, 2), 1.5), signal),
    (nn.ReflectionPad2d(2), image),
    (nn.CircularPad3D(1), volume),
    (nn.Unfold(2, 2, 1), image),
    (nn.Fold([2, 8], [2, 1], strides=1, dilation=1), (1, 4, 8)),
    (nn.PixelShuffle(2), image),
    (nn.PixelUnshuffle(2, "NHWC"), image),
    (nn.ChannelShuffle(2, name="mix"), image),
]:
    show(layer, *shape)

pooled, mask = nn.MaxPool2D(2, return_mask=True)(paddle.randn(image))
print(nn.MaxUnPool2D(2), mask.dtype == paddle.int32, digest(nn.MaxUnPool2D(2)(pooled, mask)))
