"""Probability distributions, to draw from and to score values under."""

from sampan.distribution import _divergence as _divergence  # It registers the rules.
from sampan.distribution._base import *  # noqa: F403
from sampan.distribution._discrete import *  # noqa: F403
from sampan.distribution._gamma import *  # noqa: F403
from sampan.distribution._location import *  # noqa: F403
