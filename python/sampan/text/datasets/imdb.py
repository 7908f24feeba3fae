from __future__ import annotations

import string
from collections import Counter
from pathlib import Path
from typing import Any

from sampan.io._dataset import Dataset
from sampan.utils._datasets import checked_mode, locate
from sampan.utils._published import files_of

[_FILE] = files_of("imdb")
URL, MD5 = _FILE.url, _FILE.md5

_REVIEW = r"(?:^|/)aclImdb/(train|test)/(pos|neg)/[^.].*\.txt$"
_PUNCTUATION = string.punctuation.encode()


class Imdb(Dataset):
    """Film reviews as the numbers of their words, labelled 0 if they praise and 1 if they blame.

    `word_idx` numbers the words that occur more than `cutoff` times, the commonest first.
    """

    def __init__(
        self,
        data_file: str | Path | None = None,
        mode: str = "train",
        cutoff: int = 150,
        download: bool = True,
    ) -> None:
        from sampan.utils._tar import members

        self.mode = checked_mode(self, mode)
        self.data_file = data_file or locate(URL, "imdb", MD5, download)
        counts: Counter[bytes] = Counter()
        texts: dict[str, list[bytes]] = {"pos": [], "neg": []}
        for name, contents in members("Imdb", self.data_file, _REVIEW):
            text = contents.translate(None, _PUNCTUATION).lower()
            counts.update(text.split())
            if name[1] == self.mode:
                texts[name[2]].append(text)
        if not any(texts.values()):
            raise ValueError(f"Imdb: {self.data_file} has no reviews in aclImdb/{self.mode}")

        ranked = sorted((-count, word) for word, count in counts.items() if count > cutoff)
        self.word_idx: dict[Any, int] = {word: i for i, (_, word) in enumerate(ranked)}
        self.word_idx["<unk>"] = unknown = len(ranked)
        self.docs = [
            [self.word_idx.get(word, unknown) for word in text.split()]
            for text in texts["pos"] + texts["neg"]
        ]
        self.labels = [0] * len(texts["pos"]) + [1] * len(texts["neg"])

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        import numpy as np

        return np.array(self.docs[idx], "int64"), np.array([self.labels[idx]], "int64")

    def __len__(self) -> int:
        return len(self.docs)
