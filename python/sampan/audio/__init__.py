"""Sound files, and features of sound."""

from sampan.audio import backends as backends
from sampan.audio import features as features
from sampan.audio import functional as functional
from sampan.audio.backends import info, load, save

__all__ = ["backends", "features", "functional", "info", "load", "save"]
