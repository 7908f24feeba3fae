"""Schedules: learning rates that change as training goes on. Most are generated from the core's."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from sampan._generated import ops
from sampan.optimizer._generated import schedules as generated
from sampan.optimizer._generated.schedules import *  # noqa: F403
from sampan.optimizer._schedule import LRScheduler, ReduceOnPlateau

__all__ = ["LRScheduler", "LinearWarmup", "MultiplicativeDecay", "ReduceOnPlateau"]
__all__ += generated.__all__


class MultiplicativeDecay(LRScheduler):
    """Multiplies the rate by `lr_lambda(epoch)` every epoch."""

    def __init__(
        self,
        learning_rate: float,
        lr_lambda: Callable[[int], float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._require(callable(lr_lambda), "lr_lambda must be a function", TypeError)
        self.lr_lambda = lr_lambda
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        # The core would cross the bridge once for every epoch so far.
        return math.prod(map(self.lr_lambda, range(1, self.last_epoch + 1)), start=self.base_lr)


class LinearWarmup(LRScheduler):
    """Rises from `start_lr` to `end_lr` in `warmup_steps`, and then is `learning_rate`."""

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        warmup_steps: int,
        start_lr: float,
        end_lr: float,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._require(
            isinstance(learning_rate, (float, int, LRScheduler)),
            f"learning_rate must be a number or a schedule, got {learning_rate!r}",
            TypeError,
        )
        self.learning_rate, self.warmup_steps = learning_rate, warmup_steps
        self.start_lr, self.end_lr = start_lr, end_lr
        super().__init__(start_lr, last_epoch, verbose)

    def get_lr(self) -> float:
        rising = ops.warmup_rate(self.last_epoch, self.warmup_steps, self.start_lr, self.end_lr)
        if self.last_epoch < self.warmup_steps:
            return rising
        if not isinstance(self.learning_rate, LRScheduler):
            return self.learning_rate
        self.learning_rate.step(self.last_epoch - self.warmup_steps)
        return self.learning_rate()

    def state_dict(self) -> dict[str, Any]:
        state = super().state_dict()
        if isinstance(self.learning_rate, LRScheduler):
            state["LinearWarmup_LR"] = self.learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        own = dict(state_dict)
        if isinstance(self.learning_rate, LRScheduler):
            self.learning_rate.set_state_dict(own.pop("LinearWarmup_LR"))
        super().set_state_dict(own)


class CosineAnnealingWarmRestarts(generated.CosineAnnealingWarmRestarts):  # type: ignore[no-redef]
    def step(self, epoch: int | None = None) -> None:
        """Moves on, or to `epoch`, which may have a fraction."""
        at = self.last_epoch + 1 if epoch is None else epoch
        settings = self.base_lr, self.T_0, self.T_mult, self.eta_min
        self.last_lr, self.last_epoch = ops.cosine_warm_restarts(at, *settings), math.floor(at)
        self._announce()


class OneCycleLR(generated.OneCycleLR):  # type: ignore[no-redef]
    def _begin(self, rate: float, last_epoch: int, verbose: bool) -> None:
        super()._begin(self.max_learning_rate / self.divide_factor, last_epoch, verbose)
