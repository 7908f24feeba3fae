"""The weights that the Paddle project trained on ImageNet and publishes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from sampan.nn import Layer

Network = TypeVar("Network", bound=Layer)


def with_weights(network: Network, name: str, pretrained: bool) -> Network:
    """`network`, and if `pretrained`, with all that fits it of the published weights `name`."""
    if pretrained:
        from sampan._files import load

        network.set_state_dict(load(str(_locate(name))))
    return network


def _locate(name: str) -> str | Path:
    from sampan.utils import download
    from sampan.utils._datasets import advice, own_copy
    from sampan.utils._published import FILES

    # The files of the MobileNets are named with their scale.
    file = next((f for f in FILES if name in (f.name, Path(f.file_name).stem)), None)
    if file is None:
        raise AssertionError(f"{name}: no weights are published for it; use pretrained=False")
    if path := own_copy(file.folder, file.file_name, file.md5):
        return path
    try:
        return download.get_weights_path_from_url(file.url, file.md5)
    except download.DownloadError as error:
        raise download.DownloadError(f"{error}. {advice(file.folder, file.file_name)}") from None


def variant(name: str, network: Callable[..., Network], doc: str) -> Callable[..., Network]:
    """The public function `name`, which builds `network` and may give it the published weights."""

    def build(pretrained: bool = False, **kwargs: Any) -> Network:
        return with_weights(network(**kwargs), name, pretrained)

    build.__name__ = build.__qualname__ = name
    build.__doc__ = f"{doc}, which takes the other keywords."
    return build
