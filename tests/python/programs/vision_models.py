# The ready-made networks: their printed form, the keys of their weights, and what they predict
# from a seeded start. Long texts are compared by their checksums.
# tolerance: 1e-4
from zlib import crc32

import paddle
from paddle.vision import models
from paddle.vision.models.resnet import BottleneckBlock

paddle.seed(5)
print(models.LeNet())
for build, options, shape in [
    (models.LeNet, {}, [2, 1, 28, 28]),
    (models.resnet18, {"num_classes": 0, "with_pool": False}, [1, 3, 40, 33]),
    (lambda: BottleneckBlock(16, 4, groups=2, base_width=32, dilation=2), {}, [2, 16, 5, 5]),
    (lambda: models.ResNet(BottleneckBlock, 18, 4, 3, groups=2), {}, [1, 3, 16, 16]),
    (models.vgg11, {"batch_norm": True, "num_classes": 0}, [1, 3, 32, 32]),
    (models.alexnet, {"num_classes": 0}, [1, 3, 63, 63]),
    (models.mobilenet_v1, {"scale": 0.25, "num_classes": 4}, [3, 3, 64, 64]),
    (models.mobilenet_v2, {"scale": 0.35, "num_classes": 4}, [3, 3, 64, 64]),
]:
    network = build(**options)
    # Untrained MobileNets forget their input unless batch norm measures it.
    network.train() if shape[0] > 1 else network.eval()
    saved = [(key, list(value.shape)) for key, value in network.state_dict().items()]
    y = network(paddle.randn(shape))
    print(
        type(network).__name__, len(saved), crc32(str(saved).encode()), crc32(str(network).encode())
    )
    print(list(y.shape), f"{float(y.square().mean().sqrt()):.5e} {float(y.max()):.5e}")
