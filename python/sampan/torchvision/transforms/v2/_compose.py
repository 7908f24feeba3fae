"""Transforms that are made of others. Unlike the first version's, they draw from PyTorch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sampan import torch
from sampan.torch.nn import ModuleList
from sampan.torchvision.transforms._base import happens, permutation
from sampan.torchvision.transforms._compose import Transforms
from sampan.torchvision.transforms.v2._transform import Transform, as_sample

__all__ = ["Compose", "Lambda", "RandomApply", "RandomChoice", "RandomOrder"]


def _in_turn(transforms: Iterable[Callable[..., Any]], inputs: tuple[Any, ...]) -> Any:
    for transform in transforms:
        output = transform(*inputs)
        inputs = (output,) if len(inputs) == 1 else output
    return as_sample(inputs)


class _Several(Transform):
    def __init__(self, transforms: Transforms) -> None:
        super().__init__()
        if not isinstance(transforms, (Sequence, ModuleList)):
            raise TypeError(f"{type(self).__name__}: give a list, got {type(transforms).__name__}")
        if not len(transforms):
            raise ValueError(f"{type(self).__name__}: give at least one transform")
        self.transforms = transforms


class Compose(_Several):
    """Applies each transform in turn."""

    def forward(self, *inputs: Any) -> Any:
        return _in_turn(self.transforms, inputs)

    def extra_repr(self) -> str:
        return "\n".join(f"    {transform}" for transform in self.transforms)


class RandomApply(Compose):
    """Applies all transforms with the probability `p`, or else none."""

    def __init__(self, transforms: Transforms, p: float = 0.5) -> None:
        super().__init__(transforms)
        self.p = checked_probability(self, p)

    def forward(self, *inputs: Any) -> Any:
        return _in_turn(self.transforms if happens(self.p) else (), inputs)


def checked_probability(owner: object, p: float) -> float:
    if not 0 <= p <= 1:
        raise ValueError(f"{type(owner).__name__}: p must be in [0, 1], got {p}")
    return p


class RandomChoice(_Several):
    """Applies one transform, drawn with the weights `p`."""

    def __init__(self, transforms: Transforms, p: Sequence[float] | None = None) -> None:
        super().__init__(transforms)
        weights = [1] * len(transforms) if p is None else p
        if len(weights) != len(transforms):
            raise ValueError(f"RandomChoice: p needs {len(transforms)} weights, got {p}")
        self.p = [weight / sum(weights) for weight in weights]

    def forward(self, *inputs: Any) -> Any:
        return self.transforms[int(torch.multinomial(torch.tensor(self.p), 1))](*inputs)


class RandomOrder(_Several):
    """Applies all transforms in a random order."""

    def forward(self, *inputs: Any) -> Any:
        return _in_turn([self.transforms[i] for i in permutation(len(self.transforms))], inputs)


class Lambda(Transform):
    """Applies a function to each part of a sample that has one of `types`, by default to all."""

    def __init__(self, lambd: Callable[[Any], Any], *types: type) -> None:
        super().__init__()
        self.lambd, self.types = lambd, types or (object,)

    def _takes(self, value: object) -> bool:
        return isinstance(value, self.types)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return self.lambd(inpt)

    def extra_repr(self) -> str:
        name = [self.lambd.__name__] if hasattr(self.lambd, "__name__") else []
        return ", ".join([*name, f"types={[kind.__name__ for kind in self.types]}"])
