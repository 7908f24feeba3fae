"""The computations of layers, as plain functions."""

from sampan._generated.nn_functional import *  # noqa: F403
