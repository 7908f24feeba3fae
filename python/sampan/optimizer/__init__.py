"""Optimizers. These classes hold the state, and the core has the update rules."""

from sampan.optimizer import lr as lr
from sampan.optimizer._adam import *  # noqa: F403
from sampan.optimizer._descent import *  # noqa: F403
from sampan.optimizer.optimizer import Optimizer as Optimizer

_lazy = ("lbfgs",)
_lazy_names = {"LBFGS": "lbfgs"}
