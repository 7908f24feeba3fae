"""Features of sound."""

from sampan.audio import features as features
from sampan.audio import functional as functional
