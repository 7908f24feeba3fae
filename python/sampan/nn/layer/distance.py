"""Layers that compare two batches of vectors."""

from sampan.nn.layer._function import synonym
from sampan.nn.layer._generated import distance as generated
from sampan.nn.layer._generated.distance import *  # noqa: F403

__all__ = generated.__all__


class CosineSimilarity(generated.CosineSimilarity):  # type: ignore[no-redef]
    dim = synonym("axis")


class PairwiseDistance(generated.PairwiseDistance):  # type: ignore[no-redef]
    eps = synonym("epsilon")
    norm = synonym("p")

    def extra_repr(self) -> str:
        defaults = {"epsilon": 1e-6, "keepdim": False}
        return self._listing(**{k: v for k, v in self._settings().items() if v != defaults.get(k)})
