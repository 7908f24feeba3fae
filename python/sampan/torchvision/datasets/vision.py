"""What all data sets of images have: a root, transforms, and a way to print."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sampan.torch.utils.data import Dataset

Transform = Callable[[Any], Any]


class StandardTransform:
    """One transform for an input and one for its target."""

    def __init__(
        self, transform: Transform | None = None, target_transform: Transform | None = None
    ) -> None:
        self.transform, self.target_transform = transform, target_transform

    def __call__(self, input: Any, target: Any) -> tuple[Any, Any]:
        return _transformed(self, input, target)

    def __repr__(self) -> str:
        parts = {"Transform: ": self.transform, "Target transform: ": self.target_transform}
        lines = [
            label + repr(transform).replace("\n", "\n" + " " * len(label))
            for label, transform in parts.items()
            if transform is not None
        ]
        return "\n".join([type(self).__name__, *lines])


def _transformed(owner: Any, input: Any, target: Any) -> tuple[Any, Any]:
    return (
        input if owner.transform is None else owner.transform(input),
        target if owner.target_transform is None else owner.target_transform(target),
    )


class VisionDataset(Dataset):
    """A data set with either `transforms` for a whole sample, or one for each of its two parts."""

    def __init__(
        self,
        root: str | Path | None = None,
        transforms: Callable[[Any, Any], Any] | None = None,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
    ) -> None:
        self.root: Any = os.path.expanduser(root) if isinstance(root, str) else root
        if transform is not None or target_transform is not None:
            if transforms is not None:
                raise ValueError(
                    f"{type(self).__name__}: transforms cannot go with transform or "
                    "target_transform"
                )
            transforms = StandardTransform(transform, target_transform)
        self.transform, self.target_transform = transform, target_transform
        self.transforms = transforms

    # It reads the attributes each time, since programs replace them.
    _sample = _transformed

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        lines = [
            f"Dataset {type(self).__name__}",
            f"Number of datapoints: {len(self)}",
            *([] if self.root is None else [f"Root location: {self.root}"]),
            *self.extra_repr().splitlines(),
            *([] if self.transforms is None else [repr(self.transforms)]),
        ]
        return "\n    ".join(lines)


class _Split(VisionDataset):
    """The training part or the test part of a published set, held in memory."""

    classes: list[str]
    data: Any
    targets: Any

    def __init__(
        self,
        root: str | Path,
        train: bool = True,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, None, transform, target_transform)
        self.train = train
        self._load("train" if train else "test", download)

    def _load(self, mode: str, download: bool) -> None:
        raise NotImplementedError

    def _not_found(self, place: object) -> RuntimeError:
        return RuntimeError(
            f"{type(self).__name__}: the data set is neither in {place} nor in Sampan's cache. "
            "Pass download=True."
        )

    @property
    def class_to_idx(self) -> dict[str, int]:
        return {name: label for label, name in enumerate(self.classes)}

    def __len__(self) -> int:
        return len(self.data)

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"
