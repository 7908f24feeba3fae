"""Data sets of text, among which Paddle counts the housing table, and the decoding of tags."""

from sampan.text import datasets as datasets
from sampan.text._viterbi import ViterbiDecoder, viterbi_decode
from sampan.text.datasets import Imdb, UCIHousing

__all__ = ["Imdb", "UCIHousing", "ViterbiDecoder", "viterbi_decode"]
