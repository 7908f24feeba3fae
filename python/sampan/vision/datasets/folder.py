from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sampan.io._dataset import Dataset
from sampan.vision.datasets._images import Transform
from sampan.vision.image import get_image_backend, read_rgb

IMG_EXTENSIONS = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")


def default_loader(path: str) -> Any:
    """The image in RGB, in the form of the backend."""
    return read_rgb(path, get_image_backend())


def files_below(top: str) -> list[str]:
    tree = sorted(os.walk(top, followlinks=True))
    return [os.path.join(at, name) for at, _, names in tree for name in sorted(names)]


def class_folders(root: str | Path) -> list[str]:
    return sorted(path.name for path in Path(root).iterdir() if path.is_dir())


class _Folder(Dataset):
    def __init__(
        self,
        root: str | Path,
        loader: Callable[[str], Any] | None = None,
        extensions: Sequence[str] | None = None,
        transform: Transform | None = None,
        is_valid_file: Callable[[str], bool] | None = None,
    ) -> None:
        self.root = root
        self.loader = loader or default_loader
        self.extensions = extensions or IMG_EXTENSIONS
        self.transform = transform
        if isinstance(extensions, str):
            raise AssertionError(f"{type(self).__name__}: give extensions as a list or a tuple")
        # A test of the user's own replaces the default extensions.
        endings = tuple(map(str.lower, extensions or ([""] if is_valid_file else IMG_EXTENSIONS)))

        def files(top: str) -> list[str]:
            paths = (path for path in files_below(top) if path.lower().endswith(endings))
            return list(filter(is_valid_file, paths))

        self.samples = self._find(os.path.expanduser(root), files)
        if not self.samples:
            raise RuntimeError(
                f"{type(self).__name__}: found no samples in {root}, among files that end in "
                f"{endings}"
            )

    def _find(self, root: str, files: Callable[[str], list[str]]) -> list[Any]:
        return files(root)

    def _load(self, path: str) -> Any:
        image = self.loader(path)
        return image if self.transform is None else self.transform(image)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(_Folder):
    """The images anywhere below `root`, each alone in a list."""

    def __getitem__(self, idx: int) -> list[Any]:
        return [self._load(self.samples[idx])]


class DatasetFolder(_Folder):
    """Images and their labels. Each folder in `root` is a class, numbered in order of name."""

    def _find(self, root: str, files: Callable[[str], list[str]]) -> list[Any]:
        self.classes = class_folders(root)
        self.class_to_idx = {name: label for label, name in enumerate(self.classes)}
        samples = [
            (path, label)
            for name, label in self.class_to_idx.items()
            for path in files(os.path.join(root, name))
        ]
        self.targets = [label for _, label in samples]
        return samples

    def __getitem__(self, idx: int) -> tuple[Any, int]:
        path, label = self.samples[idx]
        return self._load(path), label
