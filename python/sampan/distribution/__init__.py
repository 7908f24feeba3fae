"""Probability distributions, to draw from and to score values under."""

import sys as _sys

from sampan.distribution import _divergence as _divergence  # It registers the rules.
from sampan.distribution import _submodules
from sampan.distribution._base import *  # noqa: F403
from sampan.distribution._continuous_bernoulli import *  # noqa: F403
from sampan.distribution._discrete import *  # noqa: F403
from sampan.distribution._family import *  # noqa: F403
from sampan.distribution._gamma import *  # noqa: F403
from sampan.distribution._location import *  # noqa: F403
from sampan.distribution._multivariate import *  # noqa: F403
from sampan.distribution._transformed import TransformedDistribution as TransformedDistribution
from sampan.distribution.transform import *  # noqa: F403

_submodules.add_submodules(_sys.modules[__name__])
