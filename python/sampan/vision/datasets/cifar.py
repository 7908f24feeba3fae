from __future__ import annotations

from pathlib import Path
from typing import Any

from sampan.utils._datasets import locate
from sampan.utils._published import files_of
from sampan.vision.datasets import _batches
from sampan.vision.datasets._images import StoredImages, Transform

[_TEN], [_HUNDRED] = files_of("cifar10"), files_of("cifar100")


class Cifar10(StoredImages):
    """Colour photographs of 32 by 32 pixels in ten classes, each with a 0-D int64 label."""

    data_url, data_md5 = _TEN.url, _TEN.md5
    _TRAIN, _TEST, _LABELS = r"data_batch_\d+", "test_batch", "labels"

    def __init__(
        self,
        data_file: str | Path | None = None,
        mode: str = "train",
        transform: Transform | None = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        from sampan.utils._tar import members

        super().__init__(mode, transform, backend)
        self.data_file = data_file or locate(self.data_url, "cifar", self.data_md5, download)
        owner, wanted = type(self).__name__, self._TRAIN if self.mode == "train" else self._TEST
        batches = {
            name.string: _batches.decode(
                contents, f"{owner}: {name.string} in {self.data_file}", self._LABELS
            )
            for name, contents in members(owner, self.data_file, f"(^|/){wanted}$")
        }
        self.data = [
            sample for name in sorted(batches) for sample in zip(*batches[name], strict=True)
        ]
        if not self.data:
            raise ValueError(
                f"{owner}: {self.data_file} has no images to {self.mode} on. It must be "
                f"{self.data_url.rpartition('/')[2]}, or laid out like it."
            )

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        import numpy as np

        pixels, label = self.data[idx]
        image = self._image(pixels.reshape(_batches.SHAPE).transpose(1, 2, 0), "uint8")
        return image, np.array(label, "int64")

    def __len__(self) -> int:
        return len(self.data)


class Cifar100(Cifar10):
    """The same in a hundred classes."""

    data_url, data_md5 = _HUNDRED.url, _HUNDRED.md5
    _TRAIN, _TEST, _LABELS = "train", "test", "fine_labels"
