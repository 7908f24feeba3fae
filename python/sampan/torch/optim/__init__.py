"""Optimizers, which move parameters along their gradients."""

from sampan.torch.optim._adam import *  # noqa: F403
from sampan.torch.optim._descent import *  # noqa: F403
from sampan.torch.optim.optimizer import Optimizer as Optimizer

_lazy = ("lbfgs", "lr_scheduler", "swa_utils")
_lazy_names = {"LBFGS": "lbfgs"}
