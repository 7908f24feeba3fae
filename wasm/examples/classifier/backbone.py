"""Writes public/resnet18.onnx, with timm's ImageNet weights from the hub or from a file.

npx sampan run backbone.py [model.safetensors]
"""

import sys

import sampan as paddle
from sampan.static import InputSpec
from sampan.utils.download import get_path_from_url
from sampan.vision.models import resnet18

HUB = "https://huggingface.co/timm/resnet18.a1_in1k/resolve/main/model.safetensors"

weights = paddle.load(sys.argv[1] if sys.argv[1:] else get_path_from_url(HUB, "timm"))
state = {
    name.replace("running_mean", "_mean").replace("running_var", "_variance"): value
    for name, value in weights.items()
    if not name.endswith("num_batches_tracked")
}
# PyTorch keeps a linear layer's weight as [outputs, inputs].
state["fc.weight"] = state["fc.weight"].T

with paddle.LazyGuard():
    net = resnet18()
net.set_state_dict(state)
paddle.onnx.export(net, "public/resnet18", [InputSpec([None, 3, None, None], name="image")])
