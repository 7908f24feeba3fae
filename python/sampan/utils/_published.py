"""The table of the data sets and weights that Paddle and torchvision publish."""

from pathlib import Path
from typing import NamedTuple


class Published(NamedTuple):
    name: str
    folder: str
    md5: str
    url: str
    first_labels: str = ""

    @property
    def file_name(self) -> str:
        return plain_name(self.url)


_LINES = Path(__file__).with_name("published.txt").read_text("utf-8").splitlines()
FILES = [Published(*line.split()) for line in _LINES if not line.startswith("#")]


def plain_name(url: str) -> str:
    """One of Paddle's addresses ends in "folder%2Ffile"."""
    return url.replace("%2F", "/").rpartition("/")[2]


def files_of(name: str) -> list[Published]:
    return [file for file in FILES if file.name == name]
