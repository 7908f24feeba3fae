"""The base of all schedulers, and the one that follows a metric."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from sampan._generated import ops
from sampan.torch import Tensor
from sampan.torch.optim.optimizer import Group, Optimizer


class LRScheduler:
    """Sets the rates of an optimizer's groups. A subclass defines `get_lr`, which gives them."""

    #: Whether the step is the one that making the scheduler takes.
    _is_initial = False
    _get_lr_called_within_step = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self._attach(optimizer)
        for group in optimizer.param_groups:
            if last_epoch == -1:
                group.setdefault("initial_lr", number(group["lr"]))
            rule = "to resume at last_epoch, first load the optimizer's state, with its initial_lr"
            self._require("initial_lr" in group, rule, KeyError)
        self.base_lrs = [number(group["initial_lr"]) for group in optimizer.param_groups]
        self.last_epoch: Any = last_epoch
        self._initial_step()

    def _require(self, ok: object, rule: str, error: type[Exception] = ValueError) -> None:
        if not ok:
            raise error(f"{type(self).__name__}: {rule}")

    def _attach(self, optimizer: Any) -> None:
        rule = f"it needs an optimizer, got {type(optimizer).__name__}"
        self._require(isinstance(optimizer, Optimizer), rule, TypeError)
        self.optimizer: Optimizer = optimizer

    def _for_each_group(self, name: str, given: Any) -> list[Any]:
        count = len(self.optimizer.param_groups)
        values = list(given) if isinstance(given, (list, tuple)) else [given] * count
        self._require(len(values) == count, f"there are {count} groups, got {len(values)} {name}")
        return values

    def _rates(self) -> list[Any]:
        return [number(group["lr"]) for group in self.optimizer.param_groups]

    def _set_rates(self, rates: Sequence[Any]) -> None:
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            set_rate(group, rate)
        self._record_rates()

    def _record_rates(self) -> None:
        rates: list[Any] = [group["lr"] for group in self.optimizer.param_groups]
        self._last_lr = [rate.clone() if hasattr(rate, "clone") else rate for rate in rates]

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        self._get_lr_called_within_step = False
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[Any]:
        raise NotImplementedError(f"{type(self).__name__} must define get_lr")

    def get_last_lr(self) -> list[Any]:
        return self._last_lr

    def step(self, epoch: Any = None) -> None:
        """Moves on to the next epoch, or jumps to the one given."""
        self._step_count += 1
        self._move(epoch)

    def _move(self, epoch: Any) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        from_start = None if epoch is None else getattr(self, "_get_closed_form_lr", None)
        self._get_lr_called_within_step = True
        try:
            self._set_rates((from_start or self.get_lr)())
        finally:
            self._get_lr_called_within_step = False

    def state_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "optimizer"}

    def _state_with(self, key: str, saved: Any) -> dict[str, Any]:
        """The state, with `saved` at its end in place of an attribute that no file can hold."""
        state = LRScheduler.state_dict(self)
        del state[key]
        return state | {key: saved}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        vars(self).update(state_dict)


def number(rate: Any) -> Any:
    return rate.tolist() if isinstance(rate, Tensor) else rate


def set_rate(group: Group, rate: Any) -> None:
    if isinstance(group["lr"], Tensor):
        ops.fill_(group["lr"]._inner, rate)
    else:
        group["lr"] = rate


def attributes_of(function: Any) -> dict[str, Any] | None:
    """What can be saved of a callable: the attributes of an object, and nothing of a function."""
    return None if isinstance(function, FunctionType) else dict(getattr(function, "__dict__", {}))


class ReduceLROnPlateau(LRScheduler):
    """Multiplies the rates by `factor` when a metric has stalled for over `patience` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: Any = 0,
        eps: float = 1e-8,
    ) -> None:
        self._attach(optimizer)
        ops.plateau_step([0] * 4, None, mode, factor, patience, threshold, threshold_mode)
        self.factor = factor
        self.default_min_lr = None if isinstance(min_lr, (list, tuple)) else min_lr
        self.min_lrs = self._for_each_group("min_lr", min_lr)
        self.patience, self.cooldown, self.eps = patience, cooldown, eps
        self.last_epoch = 0
        self._record_rates()
        self.mode_worse = math.inf if mode == "min" else -math.inf
        self.mode, self.threshold, self.threshold_mode = mode, threshold, threshold_mode
        self.best = self.mode_worse
        self.cooldown_counter = self.num_bad_epochs = 0

    @property
    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def step(self, metrics: Any, epoch: Any = None) -> None:  # type: ignore[override]
        """Takes this epoch's metric: a number, or a tensor that holds one."""
        metric, rates = float(metrics), self._rates()
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if len(self.min_lrs) != len(rates):
            rule = "a group was added, so add its least rate to min_lrs"
            self._require(self.default_min_lr is not None, rule, RuntimeError)
            self.min_lrs = [self.default_min_lr] * len(rates)
        # The core's margin would be NaN at an infinite best. Its cooldown would miss a new best,
        # so here a cooldown is endless patience.
        best = min(max(self.best, -sys.float_info.max), sys.float_info.max)
        patience = math.inf if self.in_cooldown else self.patience
        judging = self.mode, self.factor, patience, self.threshold, self.threshold_mode
        for i, least in enumerate(self.min_lrs):
            rates[i], new_best, bad_epochs, wait = ops.plateau_step(
                (rates[i], best, self.num_bad_epochs, 0),
                metric,
                *judging,
                self.cooldown,
                least,
                self.eps,
            )
        if self.in_cooldown:
            bad_epochs, wait = 0, self.cooldown_counter - 1
        self.best = self.best if new_best == best else new_best
        self.num_bad_epochs, self.cooldown_counter = int(bad_epochs), int(wait)
        self._set_rates(rates)
