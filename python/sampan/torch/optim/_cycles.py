"""Schedulers whose rates fall and rise again."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from sampan._generated import ops
from sampan.torch.optim._scheduler import LRScheduler, attributes_of, set_rate
from sampan.torch.optim.optimizer import Optimizer

#: The core's cycles have whole lengths and PyTorch's need not, so they go in parts of an epoch.
_PARTS = 2**20


def _in_parts(epochs: float) -> int:
    return round(epochs * _PARTS)


def _cosine(epoch: float, start: float, length: float, end: float) -> float:
    return ops.cosine_annealing_decay(epoch / length, start, 1, end)


class CosineAnnealingLR(LRScheduler):
    """Follows a cosine down to `eta_min` in `T_max` epochs, and back up in as many."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        if self._is_initial:
            return self._rates()
        if self._step_count == 1 and self.last_epoch > 0:
            return self._get_closed_form_lr()
        before, now = (_cosine(self.last_epoch - back, 1, self.T_max, 0) for back in (1, 0))
        low, pairs = self.eta_min, zip(self._rates(), self.base_lrs, strict=True)
        # At the bottom, there is no height left to scale.
        if before == 0:
            return [rate + (first - low) * now for rate, first in pairs]
        return [low + (rate - low) * (now / before) for rate, _ in pairs]

    def _get_closed_form_lr(self) -> list[Any]:
        return [_cosine(self.last_epoch, rate, self.T_max, self.eta_min) for rate in self.base_lrs]


class CosineAnnealingWarmRestarts(LRScheduler):
    """Follows a cosine down in `T_0` epochs, and starts again, `T_mult` times slower each time."""

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        for name, count in (("T_0", T_0), ("T_mult", T_mult)):
            rule = f"{name} must be a positive integer, got {count!r}"
            self._require(isinstance(count, int) and count > 0, rule)
        self.T_0, self.T_i, self.T_mult, self.eta_min = T_0, T_0, T_mult, eta_min
        self.T_cur: float = last_epoch
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        return [_cosine(self.T_cur, rate, self.T_i, self.eta_min) for rate in self.base_lrs]

    def step(self, epoch: Any = None) -> None:
        """Moves on to the next epoch, or jumps to the one given, which may be a fraction."""
        if epoch is None and self.last_epoch >= 0:
            self.last_epoch += 1
            self.T_cur += 1
            if self.T_cur >= self.T_i:
                self.T_cur, self.T_i = self.T_cur % self.T_i, self.T_i * self.T_mult
        else:
            self.T_cur, self.T_i = epoch or 0, self.T_0
            self._require(0 <= self.T_cur < math.inf, f"there is no epoch {epoch}")
            self.last_epoch = math.floor(self.T_cur)
            if self.T_mult == 1:
                self.T_cur %= self.T_0
            while self.T_cur >= self.T_i:
                self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        self._set_rates(self.get_lr())


class _WithMomentum(LRScheduler):
    """Lowers the momentum, or Adam's first beta, as it raises the rate."""

    def _prepare_momentum(self, is_cycled: bool, low: Any, high: Any, last_epoch: int) -> None:
        self.cycle_momentum = is_cycled
        if not is_cycled:
            return
        self.use_beta1 = "betas" in self.optimizer.defaults
        rule = "the optimizer has no momentum or betas, so cycle_momentum must be False"
        self._require(self.use_beta1 or "momentum" in self.optimizer.defaults, rule)
        self._put_in_groups(last_epoch, max_momentum=high, base_momentum=low)

    def _put_in_groups(self, last_epoch: int, **settings: Any) -> None:
        """A resumed optimizer has them already."""
        for name, given in settings.items():
            values = self._for_each_group(name, given)
            for group, value in zip(self.optimizer.param_groups, values, strict=True):
                if last_epoch == -1 or name not in group:
                    group[name] = value

    def _lower_momentum(self, height: float) -> None:
        """`height` is 0 at the lowest rate, and 1 at the highest."""
        for group in self.optimizer.param_groups if self.cycle_momentum else ():
            momentum = _between(group["max_momentum"], group["base_momentum"], height)
            if self.use_beta1:
                group["betas"] = (momentum, *group["betas"][1:])
            else:
                group["momentum"] = momentum


def _between(start: float, end: float, progress: float) -> float:
    return start + (end - start) * progress


class CyclicLR(_WithMomentum):
    """Zigzags between two rates. `mode` or `scale_fn` says how the peaks sink."""

    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Any,
        max_lr: Any,
        step_size_up: float = 2000,
        step_size_down: float | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.8,
        max_momentum: Any = 0.9,
        last_epoch: int = -1,
    ) -> None:
        self._attach(optimizer)
        base_lrs = self._for_each_group("base_lr", base_lr)
        self.max_lrs = self._for_each_group("max_lr", max_lr)
        down = step_size_up if step_size_down is None else step_size_down
        self.total_size = float(step_size_up + down)
        self.step_ratio = step_size_up / self.total_size
        self.mode, self.gamma, self._scale_fn_custom = mode, gamma, scale_fn
        own_mode = "iterations" if mode == "exp_range" else "cycle"
        self.scale_mode = own_mode if scale_fn is None else scale_mode
        self._prepare_momentum(cycle_momentum, base_momentum, max_momentum, last_epoch)
        if cycle_momentum:
            self.base_momentums = self._for_each_group("base_momentum", base_momentum)
            self.max_momentums = self._for_each_group("max_momentum", max_momentum)
        self.base_lrs = base_lrs
        if last_epoch == -1:
            for group, rate in zip(optimizer.param_groups, base_lrs, strict=True):
                set_rate(group, rate)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = base_lrs

    def _peak(self, cycle: int) -> float:
        if self._scale_fn_custom is None:
            return float(self.gamma**self.last_epoch)
        return self._scale_fn_custom(cycle if self.scale_mode == "cycle" else self.last_epoch)

    def get_lr(self) -> list[Any]:
        total, up = _in_parts(self.total_size), _in_parts(self.total_size * self.step_ratio)
        peak = self._peak if self._scale_fn_custom or self.mode == "exp_range" else None
        lengths = max(up, 1), max(total - up, 1)
        height = ops.cyclic_lr(self.last_epoch * _PARTS, 0, 1, *lengths, self.mode, 1, peak)
        self._lower_momentum(height)
        return [_between(*ends, height) for ends in zip(self.base_lrs, self.max_lrs, strict=True)]

    def state_dict(self) -> dict[str, Any]:
        function = self._scale_fn_custom
        return self._state_with("_scale_fn_custom", function and attributes_of(function))

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if attributes := state_dict.get("_scale_fn_custom"):
            vars(self._scale_fn_custom).update(attributes)
        super().load_state_dict({**state_dict, "_scale_fn_custom": self._scale_fn_custom})


def _phases(steps: int, share: float, are_three: bool) -> list[dict[str, Any]]:
    """The legs of one cycle, in the form in which PyTorch saves them."""
    top = float(share * steps) - 1
    corners: list[Any] = [(0, "initial_lr", "max_momentum"), (top, "max_lr", "base_momentum")]
    corners += [(2 * top, "initial_lr", "max_momentum")] * are_three
    corners.append((steps - 1, "min_lr", "max_momentum"))
    keys = "end_step", "start_lr", "end_lr", "start_momentum", "end_momentum"
    legs = [(b[0], a[1], b[1], a[2], b[2]) for a, b in pairwise(corners)]
    return [dict(zip(keys, leg, strict=True)) for leg in legs]


class OneCycleLR(_WithMomentum):
    """Rises to `max_lr` for `pct_start` of the steps, and falls for the rest."""

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: Any,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: Any = 0.85,
        max_momentum: Any = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self._attach(optimizer)
        counts: list[Any] = [epochs, steps_per_epoch] if total_steps is None else [total_steps]
        self._require(
            all(isinstance(count, int) and count > 0 for count in counts),
            f"give total_steps, or epochs and steps_per_epoch, as positive integers, got {counts}",
        )
        self.total_steps = math.prod(counts)
        self._require(0 <= pct_start <= 1, f"pct_start must be in [0, 1], got {pct_start}")
        self._schedule_phases = _phases(self.total_steps, pct_start, three_phase)
        self._anneal_func_type = anneal_strategy
        peaks = self._for_each_group("max_lr", max_lr)
        starts = [rate / div_factor for rate in peaks]
        ends = [rate / final_div_factor for rate in starts]
        self._put_in_groups(last_epoch, initial_lr=starts, max_lr=peaks, min_lr=ends)
        self._prepare_momentum(cycle_momentum, base_momentum, max_momentum, last_epoch)
        super().__init__(optimizer, last_epoch)

    def _along(self, start: float, peak: float, end: float) -> float:
        phases = self._schedule_phases
        share = (phases[0]["end_step"] + 1) / self.total_steps
        shape = share, self._anneal_func_type, len(phases) == 3
        divisor = peak / start if start else math.inf
        return ops.one_cycle_lr(self.last_epoch, peak, self.total_steps, divisor, end, *shape)

    def get_lr(self) -> list[Any]:
        self._lower_momentum(self._along(0, 1, 0))
        groups = self.optimizer.param_groups
        return [self._along(g["initial_lr"], g["max_lr"], g["min_lr"]) for g in groups]
