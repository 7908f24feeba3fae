from __future__ import annotations

import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from sampan._tensor import Tensor

__all__ = ["LRScheduler", "ReduceOnPlateau"]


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

    def _require_count(self, name: str, count: int, error: type[Exception] | None = None) -> None:
        rule = f"{name} must be a positive integer, got {count!r}"
        self._require(isinstance(count, Integral), rule, error or TypeError)
        self._require(count > 0, rule, error or AssertionError)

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
        self._require(self.mode in ("min", "max"), f"mode must be 'min' or 'max', got {mode!r}")
        self._require(
            self.threshold_mode in ("rel", "abs"),
            f"threshold_mode must be 'rel' or 'abs', got {threshold_mode!r}",
        )
        self._require(factor < 1, f"factor must be less than 1, got {factor}")
        self.factor, self.patience, self.threshold = factor, patience, threshold
        self.cooldown, self.min_lr, self.epsilon = cooldown, min_lr, epsilon
        self.cooldown_counter = self.num_bad_epochs = 0
        self.best: float | None = None
        self._begin(learning_rate, 0, verbose)

    def state_keys(self) -> None:
        self.keys = ["cooldown_counter", "best", "num_bad_epochs", "last_epoch", "last_lr"]

    def _improves(self, value: float) -> bool:
        if self.best is None:
            return True
        margin = self.threshold * (self.best if self.threshold_mode == "rel" else 1)
        return value < self.best - margin if self.mode == "min" else value > self.best + margin

    def step(self, metrics: Any, epoch: int | None = None) -> None:  # type: ignore[override]
        """Takes this epoch's metric: a number, or a tensor or an array that holds one."""
        rule = f"the metric must be one number, got a {type(metrics).__name__}"
        self._require(isinstance(metrics, Real) or hasattr(metrics, "item"), rule, TypeError)
        self._require(getattr(metrics, "size", 1) == 1, f"{rule} of several", AssertionError)
        value = metrics.item() if hasattr(metrics, "item") else metrics
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if self.cooldown_counter > 0:
            self.cooldown_counter -= 1
            return
        if self._improves(value):
            self.best, self.num_bad_epochs = value, 0
        else:
            self.num_bad_epochs += 1
        if self.num_bad_epochs > self.patience:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            lower = max(self.last_lr * self.factor, self.min_lr)
            if self.last_lr - lower > self.epsilon:
                self.last_lr = lower
                self._announce()
