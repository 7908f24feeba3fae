"""Features of sound."""

from sampan.audio import features as features
from sampan.audio import functional as functional

__all__ = ["features", "functional"]
