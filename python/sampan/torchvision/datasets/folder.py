"""Data sets in which each folder is a class."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from sampan.torchvision.datasets.vision import Transform, VisionDataset
from sampan.vision.datasets.folder import IMG_EXTENSIONS as IMG_EXTENSIONS
from sampan.vision.datasets.folder import class_folders, files_below
from sampan.vision.image import read_rgb

FileTest = Callable[[str], bool]


def has_file_allowed_extension(filename: str, extensions: str | Iterable[str]) -> bool:
    endings = extensions if isinstance(extensions, str) else tuple(extensions)
    return filename.lower().endswith(endings)


def is_image_file(filename: str) -> bool:
    return has_file_allowed_extension(filename, IMG_EXTENSIONS)


def pil_loader(path: str | Path) -> Any:
    """Pillow's image of the file, in RGB."""
    return read_rgb(path, "pil")


default_loader = pil_loader


def find_classes(directory: str | Path) -> tuple[list[str], dict[str, int]]:
    """The names of the folders in order, and the number of each."""
    if not (classes := class_folders(directory)):
        raise FileNotFoundError(f"{directory} must hold a folder for each class, and has none")
    return classes, {name: label for label, name in enumerate(classes)}


def make_dataset(
    directory: str | Path,
    class_to_idx: dict[str, int] | None = None,
    extensions: str | Iterable[str] | None = None,
    is_valid_file: FileTest | None = None,
    allow_empty: bool = False,
) -> list[tuple[str, int]]:
    """The path and the label of each file below the classes' folders."""
    directory = os.path.expanduser(directory)
    labels = find_classes(directory)[1] if class_to_idx is None else class_to_idx
    if not labels:
        raise ValueError("make_dataset: class_to_idx must not be empty")
    if (extensions is None) == (is_valid_file is None):
        raise ValueError("make_dataset: give one of extensions and is_valid_file")
    accepts = is_valid_file or (lambda path: has_file_allowed_extension(path, extensions or ()))
    files = {
        name: list(filter(accepts, files_below(os.path.join(directory, name))))
        for name in sorted(labels)
    }
    if not allow_empty and (empty := [name for name, paths in files.items() if not paths]):
        wanted = "is_valid_file accepts" if is_valid_file else f"ends in one of {extensions}"
        raise FileNotFoundError(f"in {directory}, the classes {empty} have no file that {wanted}")
    return [(path, labels[name]) for name, paths in files.items() for path in paths]


class DatasetFolder(VisionDataset):
    """What `loader` reads from each file, with its label. Classes are numbered in order of name."""

    def __init__(
        self,
        root: str | Path,
        loader: Callable[[str], Any],
        extensions: Iterable[str] | None = None,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        is_valid_file: FileTest | None = None,
        allow_empty: bool = False,
    ) -> None:
        super().__init__(root, None, transform, target_transform)
        self.loader, self.extensions = loader, extensions
        self.classes, self.class_to_idx = self.find_classes(self.root)
        self.samples = self.make_dataset(
            self.root, self.class_to_idx, extensions, is_valid_file, allow_empty
        )
        self.targets = [label for _, label in self.samples]

    find_classes = staticmethod(find_classes)
    make_dataset = staticmethod(make_dataset)

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        path, label = self.samples[index]
        return self._sample(self.loader(path), label)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(DatasetFolder):
    """A `DatasetFolder` of images."""

    def __init__(
        self,
        root: str | Path,
        transform: Transform | None = None,
        target_transform: Transform | None = None,
        loader: Callable[[str], Any] = default_loader,
        is_valid_file: FileTest | None = None,
        allow_empty: bool = False,
    ) -> None:
        extensions = None if is_valid_file else IMG_EXTENSIONS
        super().__init__(
            root, loader, extensions, transform, target_transform, is_valid_file, allow_empty
        )
        self.imgs = self.samples
