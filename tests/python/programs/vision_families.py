# One network of each family that vision_models.py leaves out: its printed form, the keys of its
# weights, and what it predicts from a seeded start. Long texts are compared by their checksums.
# tolerance: 1e-4
from zlib import crc32

import paddle
from paddle.vision import models

paddle.seed(7)
for build, options, shape in [
    (models.densenet121, {"bn_size": 1, "dropout": 0.1, "num_classes": 4}, [1, 3, 32, 32]),
    (models.googlenet, {"num_classes": 4}, [1, 3, 192, 192]),
    (models.inception_v3, {"num_classes": 4}, [1, 3, 107, 107]),
    (models.mobilenet_v3_small, {"scale": 0.35, "num_classes": 4}, [3, 3, 64, 64]),
    (models.mobilenet_v3_large, {"scale": 0.25, "num_classes": 0}, [3, 3, 64, 64]),
    (models.shufflenet_v2_x0_25, {"act": "swish", "num_classes": 4}, [3, 3, 64, 64]),
    (models.squeezenet1_0, {"num_classes": 0, "with_pool": False}, [1, 3, 55, 40]),
    (models.squeezenet1_1, {"num_classes": 4}, [2, 3, 48, 48]),
]:
    network = build(**options)
    # Untrained, the narrow networks forget their input unless batch norm measures it.
    network.train() if shape[0] > 1 else network.eval()
    saved = [(key, list(value.shape)) for key, value in network.state_dict().items()]
    with paddle.no_grad():
        results = network(paddle.randn(shape))
    print(
        type(network).__name__, len(saved), crc32(str(saved).encode()), crc32(str(network).encode())
    )
    for y in results if isinstance(results, tuple) else [results]:
        print(list(y.shape), f"{float(y.square().mean().sqrt()):.5e} {float(y.max()):.5e}")
