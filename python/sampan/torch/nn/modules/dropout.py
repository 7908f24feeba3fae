"""Layers that drop elements or channels in training."""

from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn.modules._function import FunctionModule, module_for

__all__ = ["AlphaDropout", "Dropout", "Dropout1d", "Dropout2d", "Dropout3d", "FeatureAlphaDropout"]


class _DropoutNd(FunctionModule):
    def _keep(self, settings: dict[str, Any]) -> None:
        super()._keep(settings)
        if not 0 <= self.p <= 1:
            raise ValueError(f"dropout: the probability p must be from 0 to 1, got {self.p}")


_SHARED = "p inplace", _DropoutNd
Dropout = module_for("Dropout", F.dropout, *_SHARED)
Dropout1d = module_for("Dropout1d", F.dropout1d, *_SHARED)
Dropout2d = module_for("Dropout2d", F.dropout2d, *_SHARED)
Dropout3d = module_for("Dropout3d", F.dropout3d, *_SHARED)
AlphaDropout = module_for("AlphaDropout", F.alpha_dropout, *_SHARED)
FeatureAlphaDropout = module_for("FeatureAlphaDropout", F.feature_alpha_dropout, *_SHARED)
