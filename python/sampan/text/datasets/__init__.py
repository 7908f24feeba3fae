from sampan.text.datasets.imdb import Imdb
from sampan.text.datasets.uci_housing import UCIHousing

__all__ = ["Imdb", "UCIHousing"]
