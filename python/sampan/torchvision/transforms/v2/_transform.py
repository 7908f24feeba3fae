"""Finds the images in a sample."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Any

from sampan import torch
from sampan.torch.nn import Module
from sampan.torchvision.tv_tensors import Image
from sampan.vision.image import is_picture


def _mapped(change: Callable[[Any], Any], sample: Any) -> Any:
    if isinstance(sample, dict):
        return type(sample)({key: _mapped(change, value) for key, value in sample.items()})
    if not isinstance(sample, (list, tuple)):
        return change(sample)
    items = [_mapped(change, item) for item in sample]
    return sample._make(items) if hasattr(sample, "_make") else type(sample)(items)


def as_sample(inputs: tuple[Any, ...]) -> Any:
    return inputs[0] if len(inputs) == 1 else inputs


def is_plain_tensor(value: object) -> bool:
    return isinstance(value, torch.Tensor) and not isinstance(value, Image)


class Transform(Module):
    """Calls `make_params` once for a sample, and `transform` for each of its images.

    A plain tensor counts as an image only if it is the first, and the sample has no other image.
    """

    def _takes(self, value: object) -> bool:
        return isinstance(value, torch.Tensor) or is_picture(value)

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define transform")

    def forward(self, *inputs: Any) -> Any:
        sample = as_sample(inputs)
        leaves: list[Any] = []
        _mapped(leaves.append, sample)
        has_image = any(isinstance(leaf, Image) or is_picture(leaf) for leaf in leaves)
        plain = [i for i, leaf in enumerate(leaves) if is_plain_tensor(leaf)]
        labels = plain if has_image else plain[1:]
        chosen = [i for i, leaf in enumerate(leaves) if self._takes(leaf) and i not in labels]
        params = self.make_params([leaves[i] for i in chosen])
        for i in chosen:
            leaves[i] = self.transform(leaves[i], params)
        return _mapped(lambda _: leaves.pop(0), sample)

    def extra_repr(self) -> str:
        return ", ".join(
            f"{name}={value}"
            for name, value in vars(self).items()
            if isinstance(value, (int, float, str, tuple, list, Enum))
            and not (name.startswith("_") or name in ("training", "dtype"))
        )

    __repr__ = Module.__repr__
