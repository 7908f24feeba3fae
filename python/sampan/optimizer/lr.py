"""Schedules: learning rates that change as training goes on."""

from sampan.optimizer._cycles import *  # noqa: F403
from sampan.optimizer._decays import *  # noqa: F403
from sampan.optimizer._schedule import *  # noqa: F403
