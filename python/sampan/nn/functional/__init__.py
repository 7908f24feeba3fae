"""The computations of layers, as plain functions."""

import sys as _sys

from sampan._generated.nn_functional import *  # noqa: F403
from sampan._generated.paddle import pdist as pdist

# Paddle defines these functions in one module for each family, and programs name those modules.
for _family in (
    *("activation", "common", "conv", "distance", "extension"),
    *("input", "loss", "norm", "pooling", "vision"),
):
    globals()[_family] = _sys.modules.setdefault(f"{__name__}.{_family}", _sys.modules[__name__])
