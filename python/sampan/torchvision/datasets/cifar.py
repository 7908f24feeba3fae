"""Colour photographs of 32 by 32 pixels. `data` is an array in NHWC, and `targets` a list."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sampan.torchvision.datasets.vision import _Split
from sampan.utils._datasets import locate
from sampan.utils.download import DownloadError
from sampan.vision.datasets import _batches, cifar
from sampan.vision.image import picture


class CIFAR10(_Split):
    """Ten classes, from a folder or an archive in `root`, or else as Paddle's class finds them."""

    base_folder, filename = "cifar-10-batches-py", "cifar-10-python.tar.gz"
    _source = cifar.Cifar10
    _training_files = tuple(f"data_batch_{number}" for number in range(1, 6))
    _names_file, _names_key = "batches.meta", "label_names"

    def _load(self, mode: str, download: bool) -> None:
        import numpy as np

        names = self._training_files if self.train else (self._source._TEST,)
        place, files = self._read([*names, self._names_file], download)
        origins = {name: f"{type(self).__name__}: {name} in {place}" for name in files}
        batches = [_batches.decode(files.pop(n), origins[n], self._source._LABELS) for n in names]
        rows = np.concatenate([pixels for pixels, _ in batches])
        self.data = rows.reshape(-1, *_batches.SHAPE).transpose(0, 2, 3, 1)
        self.targets = [label for _, labels in batches for label in labels]
        self.classes = _batches.class_names(
            files[self._names_file], origins[self._names_file], self._names_key
        )

    def _read(self, names: list[str], download: bool) -> tuple[Path, dict[str, bytes]]:
        """Where the files are, and the contents of each."""
        from sampan.utils._tar import members

        folder, archive = Path(self.root, self.base_folder), Path(self.root, self.filename)
        if all((folder / name).is_file() for name in names):
            return folder, {name: (folder / name).read_bytes() for name in names}
        if not archive.is_file():
            try:
                archive = locate(self._source.data_url, "cifar", self._source.data_md5, download)
            except DownloadError:
                if download:
                    raise
                raise self._not_found(folder) from None
        found = members(type(self).__name__, archive, f"(?:^|/)({'|'.join(names)})$")
        files = {match[1]: contents for match, contents in found}
        if missing := [name for name in names if name not in files]:
            raise ValueError(f"{type(self).__name__}: {archive} lacks {', '.join(missing)}")
        return archive, files

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._sample(picture(self.data[index]), self.targets[index])


class CIFAR100(CIFAR10):
    """A hundred classes."""

    base_folder, filename = "cifar-100-python", "cifar-100-python.tar.gz"
    _source = cifar.Cifar100
    _training_files = ("train",)
    _names_file, _names_key = "meta", "fine_label_names"
