"""Readers of the housing table: 13 scaled float64 features, and the price as an array of one."""

from sampan.reader import Reader
from sampan.text.datasets.uci_housing import UCIHousing
from sampan.text.datasets.uci_housing import feature_names as feature_names


def _reader(mode: str) -> Reader:
    table = UCIHousing(mode=mode).data
    return lambda: ((row[:-1], row[-1:]) for row in table)


def train() -> Reader:
    return _reader("train")


def test() -> Reader:
    return _reader("test")
