"""Distances and angles between vectors."""

from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn.modules._function import FunctionModule, module_for

__all__ = ["CosineSimilarity", "PairwiseDistance"]


class _OfTwo(FunctionModule):
    def forward(self, x1: Any, x2: Any) -> Any:  # type: ignore[override]
        return self._function(x1, x2, *self._read_settings(self))


CosineSimilarity = module_for("CosineSimilarity", F.cosine_similarity, "", _OfTwo)
PairwiseDistance = module_for(
    "PairwiseDistance", F.pairwise_distance, "", _OfTwo, norm=property(lambda module: module.p)
)
