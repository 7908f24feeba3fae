from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from sampan import get_default_dtype
from sampan.io._dataset import Dataset
from sampan.utils._datasets import checked_mode, shipped, user_file

feature_names = "CRIM ZN INDUS CHAS NOX RM AGE DIS RAD TAX PTRATIO B LSTAT".split()  # noqa: SIM905

_FILE = "housing.data"
_COLUMNS = len(feature_names) + 1
_TRAINING_SHARE = 0.8


class UCIHousing(Dataset):
    """Boston's districts: 13 features, each centred and divided by its range, and a price."""

    def __init__(
        self, data_file: str | Path | None = None, mode: str = "train", download: bool = True
    ) -> None:
        import numpy as np

        self.mode = checked_mode(self, mode)
        self.data_file = path = data_file or user_file("uci_housing", _FILE)
        contents = Path(path).read_bytes() if path else shipped(_FILE)
        table = np.array(_rows(contents.decode("utf-8-sig", "replace"), path or _FILE))
        features = table[:, :-1]
        spread = np.ptp(features, axis=0)
        features -= features.mean(axis=0)
        features /= np.where(spread > 0, spread, 1)
        cut = int(len(table) * _TRAINING_SHARE)
        self.data = table[:cut] if self.mode == "train" else table[cut:]
        self.dtype = get_default_dtype()

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        row = self.data[idx].astype(self.dtype)
        return row[..., :-1], row[..., -1:]

    def __len__(self) -> int:
        return len(self.data)


def _rows(text: str, path: object) -> list[list[float]]:
    """A row may be wrapped over lines, as in the table's first edition, but must end with one."""
    rows: list[list[float]] = []
    row: list[float] = []
    place = ""
    for number, line in enumerate(text.splitlines(), 1):
        here = f"UCIHousing: {path}, line {number}"
        place = place if row else here
        values = [_number(word, here) for word in line.split()]
        if row and len(row) + len(values) > _COLUMNS:
            break
        row += values
        if len(row) == _COLUMNS:
            rows.append(row)
            row = []
    if row:
        raise ValueError(f"{place}: a row must have {_COLUMNS} numbers, got {len(row)}")
    if not rows:
        raise ValueError(f"UCIHousing: {path} is empty")
    return rows


def _number(word: str, place: str) -> float:
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(
            f"{place}: the table must be UTF-8 text with no header, of numbers such as 6.5 between "
            f"spaces, got {word[:40]!r}"
        )
    return value
