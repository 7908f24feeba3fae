"""Data sets of text, among which Paddle counts the housing table."""

from sampan.text import datasets as datasets
from sampan.text.datasets import Imdb, UCIHousing

__all__ = ["Imdb", "UCIHousing"]
