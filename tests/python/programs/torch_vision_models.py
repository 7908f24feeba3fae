# tolerance: 1e-4
import zlib

import torch
from torchvision import models

torch.manual_seed(0)
images = torch.rand(2, 3, 64, 64)
small = {"num_classes": 3}
stages = [[1, 16, 1, 1], [4, 24, 2, 2]]
narrow = {"groups": 2, "width_per_group": 4, "replace_stride_with_dilation": [False, True, True]}

for build in (
    lambda: models.ResNet(models.resnet.BasicBlock, [1, 1, 1, 1], 3, zero_init_residual=True),
    lambda: models.ResNet(models.resnet.Bottleneck, [1, 2, 1, 1], 3, **narrow),
    lambda: models.squeezenet1_0(**small),
    lambda: models.get_model("SqueezeNet1_1", **small),
    lambda: models.DenseNet(4, (2, 3), 8, drop_rate=0.1, **small),
    lambda: models.mobilenet_v2(width_mult=0.4, inverted_residual_setting=stages, **small),
    lambda: models.mobilenet_v3_small(pretrained=False, width_mult=0.5, **small),
    lambda: models.vgg.make_layers([4, "M", 3], batch_norm=True),
):
    torch.manual_seed(1)
    model = build()
    state = model.state_dict()
    layout = [(name, tuple(value.shape)) for name, value in state.items()]
    print(type(model).__name__, *(zlib.crc32(str(part).encode()) for part in (model, layout)))
    with torch.no_grad():
        print(" ", model(images).flatten()[:6].tolist(), torch.randint(1000, ()).item())
print(models.resnet.BasicBlock(4, 4))

for name in models.list_models(
    models, ["*resne*", "alex*", "vgg*", "mobile*", "squeeze*", "dense*"]
):
    enum = models.get_model_weights(name)
    known = [weights for weights in enum if "FEATURES" not in weights.name]
    print(name, repr(enum.DEFAULT), *(f"{w.url[-12:]} {w.transforms().resize_size}" for w in known))
weights = models.get_weight("ResNet18_Weights.DEFAULT")
print(weights, weights.url, weights.transforms(), weights.meta["categories"][281::359])
print(weights.transforms()((images[0] * 255).byte()).mean((1, 2)).mul(100).round())

for options in (
    {"weights": models.ResNet34_Weights.DEFAULT},
    {"weights": "BEST"},
    {"weights": "DEFAULT", "num_classes": 10},
    {"depth": 3},
):
    try:
        models.resnet18(**options)
    except Exception as error:
        print(type(error).__name__)
