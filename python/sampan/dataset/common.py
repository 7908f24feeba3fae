"""Fetching the files of a data set."""

from sampan.utils._datasets import download as download
from sampan.utils.download import md5file as md5file
