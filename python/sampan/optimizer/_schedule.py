from __future__ import annotations

import math
import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor


class LRScheduler:
    """A rate that `step` advances. A subclass defines `get_lr`, in terms of `last_epoch`."""

    def __init__(
        self, learning_rate: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        self._begin(learning_rate, last_epoch, verbose)
        self.step()

    def _begin(self, rate: float, last_epoch: int, verbose: bool) -> None:
        self._require(isinstance(rate, Real), f"the rate must be a number, got {rate!r}", TypeError)
        self._require(rate >= 0, f"the rate must not be negative, got {rate}")
        self.base_lr = self.last_lr = float(rate)
        self.last_epoch, self.verbose = last_epoch, verbose

    def _require(self, ok: bool, rule: str, error: type[Exception] = ValueError) -> None:
        if not ok:
            raise error(f"{type(self).__name__}: {rule}")

    def _announce(self) -> None:
        if self.verbose:
            name = type(self).__name__
            print(f"Epoch {self.last_epoch}: {name} set learning rate to {self.last_lr}.")

    def __call__(self) -> float:
        return self.last_lr

    def get_lr(self) -> float:
        raise NotImplementedError(f"{type(self).__name__} must define get_lr")

    def step(self, epoch: int | None = None) -> None:
        """Moves on to the next epoch, or to the one given."""
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self.last_lr = self.get_lr()
        self._announce()

    def state_keys(self) -> None:
        """Lists in `keys` the attributes that are saved."""
        self.keys = ["last_epoch", "last_lr"]

    def state_dict(self) -> dict[str, Any]:
        self.state_keys()
        state = {key: vars(self)[key] for key in self.keys if key in vars(self)}
        return {key: float(x) if isinstance(x, Tensor) else x for key, x in state.items()}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.state_keys()
        missing = [key for key in self.keys if key not in state_dict]
        self._require(not missing, f"the state lacks {missing}", RuntimeError)
        vars(self).update({key: state_dict[key] for key in self.keys})
        if unused := [key for key in state_dict if key not in self.keys]:
            warnings.warn(f"{type(self).__name__} has no use for {unused}", stacklevel=2)

    def set_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.set_state_dict(state_dict)


class ReduceOnPlateau(LRScheduler):
    """Multiplies the rate by `factor` when a metric has not improved for over `patience` epochs."""

    def __init__(
        self,
        learning_rate: float,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float = 0,
        epsilon: float = 1e-8,
        verbose: bool = False,
    ) -> None:
        self.mode, self.threshold_mode = mode.lower(), threshold_mode.lower()
        self.factor, self.patience, self.threshold = factor, patience, threshold
        self.cooldown, self.min_lr, self.epsilon = cooldown, min_lr, epsilon
        self.cooldown_counter = self.num_bad_epochs = 0
        self.best: float | None = None
        self._begin(learning_rate, 0, verbose)
        self._advance(None)

    def state_keys(self) -> None:
        self.keys = ["cooldown_counter", "best", "num_bad_epochs", "last_epoch", "last_lr"]

    def _advance(self, metric: float | None) -> None:
        best = math.nan if self.best is None else self.best
        state = self.last_lr, best, self.num_bad_epochs, self.cooldown_counter
        judging = self.mode, self.factor, self.patience, self.threshold, self.threshold_mode
        self.last_lr, best, bad_epochs, wait = ops.plateau_step(
            state, metric, *judging, self.cooldown, self.min_lr, self.epsilon
        )
        self.best = None if math.isnan(best) else best
        self.num_bad_epochs, self.cooldown_counter = int(bad_epochs), int(wait)

    def step(self, metrics: Any, epoch: int | None = None) -> None:  # type: ignore[override]
        """Takes this epoch's metric: a number, or a tensor or an array that holds one."""
        rule = f"the metric must be one number, got a {type(metrics).__name__}"
        self._require(isinstance(metrics, Real) or hasattr(metrics, "item"), rule, TypeError)
        self._require(getattr(metrics, "size", 1) == 1, f"{rule} of several", AssertionError)
        value = metrics.item() if hasattr(metrics, "item") else metrics
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        rate_before = self.last_lr
        self._advance(value)
        if self.last_lr != rate_before:
            self._announce()
