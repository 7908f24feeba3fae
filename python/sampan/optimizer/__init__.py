"""Optimizers. These classes hold the state, and the core has the update rules."""

from sampan.optimizer._optimizers import SGD, Adam, Optimizer

__all__ = ["SGD", "Adam", "Optimizer"]
