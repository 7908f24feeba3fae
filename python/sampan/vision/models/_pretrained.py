"""The weights that the Paddle project trained on ImageNet and publishes."""

from typing import TypeVar

from sampan.nn import Layer

Network = TypeVar("Network", bound=Layer)

_HOME = "https://paddle-hapi.bj.bcebos.com/models"
_ELSEWHERE = {
    "alexnet": "https://paddle-imagenet-models-name.bj.bcebos.com/dygraph/AlexNet_pretrained.pdparams",
}
_MD5 = {
    "alexnet": "7f0f9f737132e02732d75a1459d98a43",
    "mobilenetv1_1.0": "3033ab1975b1670bef51545feb65fc45",
    "mobilenet_v2_x1.0": "0340af0a901346c8d46f4529882fb63d",
    "resnet18": "cf548f46534aa3560945be4b95cd11c4",
    "resnet34": "8d2275cf8706028345f78ac0e1d31969",
    "resnet50": "ca6f485ee1ab0492d38f323885b0ad80",
    "resnet101": "02f35f034ca3858e1e54d4036443c92d",
    "resnet152": "7ad16a2f1e7333859ff986138630fd7a",
    "resnext50_32x4d": "dc47483169be7d6f018fcbb7baf8775d",
    "resnext50_64x4d": "063d4b483e12b06388529450ad7576db",
    "resnext101_32x4d": "967b090039f9de2c8d06fe994fb9095f",
    "resnext101_64x4d": "98e04e7ca616a066699230d769d03008",
    "resnext152_32x4d": "18ff0beee21f2efc99c4b31786107121",
    "resnext152_64x4d": "77c4af00ca42c405fa7f841841959379",
    "vgg16": "89bbffc0f87d260be9b8cdc169c991c4",
    "vgg19": "23b18bb13d8894f60f54e642be79a0dd",
    "wide_resnet50_2": "0282f804d73debdab289bd9fea3fa6dc",
    "wide_resnet101_2": "d4360a2d23657f059216f5d5a1a9ac93",
}


def with_weights(network: Network, name: str, pretrained: bool) -> Network:
    """`network`, and if `pretrained`, with all that fits it of the published weights `name`."""
    if pretrained:
        from sampan._files import load
        from sampan.utils import download

        if name not in _MD5:
            raise AssertionError(f"{name}: no weights are published for it; use pretrained=False")
        url = _ELSEWHERE.get(name, f"{_HOME}/{name}.pdparams")
        network.set_state_dict(load(download.get_weights_path_from_url(url, _MD5[name])))
    return network
