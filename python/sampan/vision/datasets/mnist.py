from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from sampan.utils._datasets import advice, cached, shipped, user_folders
from sampan.utils._published import FILES, files_of
from sampan.utils.download import DownloadError, cache_folder
from sampan.vision.datasets import _idx
from sampan.vision.datasets._images import StoredImages, Transform

_FIRST_LABELS = {file.first_labels: file.name for file in FILES if file.first_labels}
_FIRST_LABELS["5815629373"] = "sample"
_SAMPLE_PARTS = {"train": slice(0, 4000), "test": slice(4000, 5000)}


def _source(name: str) -> list[str]:
    """The address of a set's folder, and the hashes of its four files."""
    files = files_of(name)
    return [files[0].url.removesuffix(files[0].file_name), *(file.md5 for file in files)]


class MNIST(StoredImages):
    """Handwritten digits of 28 by 28 pixels, each with its label as an int64 array of one."""

    NAME = "mnist"
    URL_PREFIX, TRAIN_IMAGE_MD5, TRAIN_LABEL_MD5, TEST_IMAGE_MD5, TEST_LABEL_MD5 = _source(NAME)

    #: Why the sample stands in, once it does. The full training set holds the sample's test part,
    #: so from then on this process downloads no digits.
    _sample_because: str | None = None

    def __init__(
        self,
        image_path: str | Path | None = None,
        label_path: str | Path | None = None,
        mode: str = "train",
        transform: Transform | None = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        super().__init__(mode, transform, backend)
        self.image_path, self.label_path = image_path, label_path
        images, labels = self._load(download)
        if len(images) != len(labels):
            raise ValueError(
                f"{type(self).__name__}: {self.image_path} has {len(images)} images, and "
                f"{self.label_path} has {len(labels)} labels"
            )
        self._height, self._width = images.shape[1:]
        self.images = images.reshape(len(images), self._height * self._width)
        self.labels = labels.astype("int64")[:, None]

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        pixels = self.images[idx].reshape(self._height, self._width)
        return self._image(pixels, "float32"), self.labels[idx].astype("int64")

    def __len__(self) -> int:
        return len(self.labels)

    def _load(self, download: bool) -> tuple[Any, Any]:
        if not (self.image_path and self.label_path):
            try:
                images, labels = self._locate(self.mode, download)
            except DownloadError as error:
                return self._stand_in(error)
            self.image_path, self.label_path = self.image_path or images, self.label_path or labels
        return _idx.read(self.image_path, 3), _idx.read(self.label_path, 1)

    @classmethod
    def _locate(cls, mode: str, download: bool) -> list[Path]:
        for folder in user_folders(cls.NAME):
            if (pair := _idx.pair_in(folder, mode)) and cls._owns(pair[1]):
                return pair
        may_download = download and not (cls.NAME == "mnist" and MNIST._sample_because)
        hashes = (getattr(cls, f"{mode.upper()}_{kind}_MD5") for kind in ("IMAGE", "LABEL"))
        return [
            cached(cls.URL_PREFIX + name, cls.NAME, md5, may_download)
            for name, md5 in zip(_idx.file_names(mode), hashes, strict=True)
        ]

    def _fetch_other_part(self) -> None:
        """Downloads the test files after the training files, or the reverse, if they can be had."""
        if cache_folder("dataset") in Path(self.image_path or "").parents:
            with suppress(DownloadError):
                self._locate("test" if self.mode == "train" else "train", download=True)

    @classmethod
    def _is_at_hand(cls, mode: str) -> bool:
        """Whether the part needs no download, or the sample already stands in for it."""
        try:
            return bool(cls._locate(mode, download=False))
        except DownloadError:
            return cls.NAME == "mnist" and bool(MNIST._sample_because)

    @classmethod
    def _owns(cls, labels: Path) -> bool:
        """The published sets are known by their labels, and any other files by their path."""
        folder = labels.parent
        owner = _FIRST_LABELS.get("".join(map(str, _idx.read(labels, 1)[:10])))
        if owner == "sample":
            # Without a test set beside it, the sample has to be split.
            return cls.NAME == "mnist" and bool(_idx.pair_in(folder, "test"))
        if owner is None:
            name = folder.absolute().name
            owner = name if name in (cls.NAME, FashionMNIST.NAME) else MNIST.NAME
        if owner != cls.NAME:
            cls._say(f"the files in {folder} are those of {owner}, and are passed over.")
        return owner == cls.NAME

    def _stand_in(self, error: DownloadError) -> tuple[Any, Any]:
        remedy = advice(self.NAME, *_idx.file_names(self.mode))
        if self.NAME != "mnist" or self.image_path or self.label_path:
            raise DownloadError(f"{error}. {remedy}") from None
        if self.mode == "test" and (training := self._local_training_files()):
            raise DownloadError(
                f"{error}. Sampan's sample cannot stand in as a test set, since {training[0]} may "
                f"hold the same digits. {remedy}"
            ) from None
        MNIST._sample_because = MNIST._sample_because or str(error)
        self._say(
            "using Sampan's sample of 5,000 digits (4,000 to train, 1,000 others to test) in place "
            f"of the full 70,000, so expect lower accuracy. {MNIST._sample_because}. {remedy}"
        )
        images, labels = _idx.file_names("train")
        part = _SAMPLE_PARTS[self.mode]
        return (
            _idx.decode(shipped(images), images, 3)[part],
            _idx.decode(shipped(labels), labels, 1)[part],
        )

    def _local_training_files(self) -> list[Path]:
        try:
            return self._locate("train", download=False)
        except DownloadError:
            return []

    @classmethod
    def _say(cls, notice: str) -> None:
        print(f"{cls.__name__}: {notice}", file=sys.stderr)


class FashionMNIST(MNIST):
    """Ten kinds of clothing, in the form of MNIST."""

    NAME = "fashion-mnist"
    URL_PREFIX, TRAIN_IMAGE_MD5, TRAIN_LABEL_MD5, TEST_IMAGE_MD5, TEST_LABEL_MD5 = _source(NAME)
