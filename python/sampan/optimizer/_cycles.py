"""Schedules that both rise and fall."""

import math
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

from sampan.optimizer._schedule import LRScheduler

__all__ = [
    "CosineAnnealingDecay",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "LinearWarmup",
    "NoamDecay",
    "OneCycleLR",
]


def _cosine(start: float, end: float, progress: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * progress)) / 2


def _line(start: float, end: float, progress: float) -> float:
    return start + (end - start) * progress


class NoamDecay(LRScheduler):
    """The Transformer's: it rises for `warmup_steps`, and then falls as one over the root."""

    def __init__(
        self,
        d_model: int,
        warmup_steps: int,
        learning_rate: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._require(d_model > 0, f"d_model must be positive, got {d_model}")
        self._require(warmup_steps > 0, f"warmup_steps must be positive, got {warmup_steps}")
        self.d_model, self.warmup_steps = d_model, warmup_steps
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        rise = math.pow(self.warmup_steps, -1.5) * self.last_epoch
        fall = math.pow(max(self.last_epoch, 1), -0.5)
        return self.base_lr * math.pow(self.d_model, -0.5) * min(rise, fall)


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
        self._require_count("warmup_steps", warmup_steps, AssertionError)
        self._require(
            end_lr > start_lr,
            f"end_lr must exceed start_lr, got {end_lr} and {start_lr}",
            AssertionError,
        )
        self.learning_rate, self.warmup_steps = learning_rate, warmup_steps
        self.start_lr, self.end_lr = start_lr, end_lr
        super().__init__(start_lr, last_epoch, verbose)

    def get_lr(self) -> float:
        if self.last_epoch < self.warmup_steps:
            return (
                self.end_lr - self.start_lr
            ) * self.last_epoch / self.warmup_steps + self.start_lr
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


class CosineAnnealingDecay(LRScheduler):
    """Follows a cosine down to `eta_min` in `T_max` epochs, and back up in as many."""

    def __init__(
        self,
        learning_rate: float,
        T_max: int,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._require_count("T_max", T_max)
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return _cosine(self.base_lr, self.eta_min, self.last_epoch / self.T_max)


class CosineAnnealingWarmRestarts(LRScheduler):
    """Follows a cosine down in `T_0` epochs, and starts again, `T_mult` times slower each time."""

    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        for name, count in (("T_0", T_0), ("T_mult", T_mult)):
            self._require_count(name, count, ValueError)
        self.T_0, self.T_mult = T_0, T_mult
        self.eta_min = eta_min
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        elapsed, period = self.last_epoch, self.T_0
        while self.T_mult > 1 and elapsed >= period:
            elapsed, period = elapsed - period, period * self.T_mult
        return _cosine(self.base_lr, self.eta_min, elapsed % period / period)

    def step(self, epoch: int | None = None) -> None:
        """Moves on, or to `epoch`, which may have a fraction."""
        self._require(epoch is None or 0 <= epoch < math.inf, f"there is no epoch {epoch}")
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self.last_lr = self.get_lr()
        self.last_epoch = math.floor(self.last_epoch)
        self._announce()


class OneCycleLR(LRScheduler):
    """Rises to `max_learning_rate` for `phase_pct` of the steps, and falls for the rest."""

    def __init__(
        self,
        max_learning_rate: float,
        total_steps: int,
        divide_factor: float = 25.0,
        end_learning_rate: float = 0.0001,
        phase_pct: float = 0.3,
        anneal_strategy: str = "cos",
        three_phase: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._require_count("total_steps", total_steps, ValueError)
        self._require(min(max_learning_rate, end_learning_rate) >= 0, "no rate may be negative")
        self._require(0 <= phase_pct <= 1, f"phase_pct must be in [0, 1], got {phase_pct}")
        self._require(phase_pct < 0.5 or not three_phase, "three phases need phase_pct below 0.5")
        self._require(
            anneal_strategy in ("cos", "linear"),
            f"anneal_strategy must be 'cos' or 'linear', got {anneal_strategy!r}",
        )
        self.total_steps = total_steps
        self._between = _cosine if anneal_strategy == "cos" else _line
        first, peak = max_learning_rate / divide_factor, phase_pct * total_steps - 1
        #: The steps at which the phases meet, each with its rate.
        self._corners = [
            (0, first),
            (peak, max_learning_rate),
            *([(2 * peak, first)] if three_phase else []),
            (total_steps - 1, end_learning_rate),
        ]
        super().__init__(first, last_epoch, verbose)

    def get_lr(self) -> float:
        now = self.last_epoch
        self._require(now <= self.total_steps, f"step {now} is beyond the last, {self.total_steps}")
        phases = list(pairwise(self._corners))
        (start, before), (end, after) = next((p for p in phases if now <= p[1][0]), phases[-1])
        return self._between(before, after, (now - start) / (end - start) if end != start else 1)


class CyclicLR(LRScheduler):
    """Zigzags between two rates. `mode` or `scale_fn` says how the peaks sink."""

    def __init__(
        self,
        base_learning_rate: float,
        max_learning_rate: float,
        step_size_up: int,
        step_size_down: int | None = None,
        mode: str = "triangular",
        exp_gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._up = step_size_up
        self._down = step_size_up if step_size_down is None else step_size_down
        self._require_count("step_size_up", self._up, ValueError)
        self._require_count("step_size_down", self._down, ValueError)
        self._require(max_learning_rate >= 0, "max_learning_rate must not be negative")
        self._require(
            scale_fn is not None or mode in ("triangular", "triangular2", "exp_range"),
            f"mode must be 'triangular', 'triangular2' or 'exp_range', got {mode!r}",
        )
        self._require(
            scale_mode in ("cycle", "iterations"),
            f"scale_mode must be 'cycle' or 'iterations', got {scale_mode!r}",
        )
        self.max_lr, self.mode, self.gamma = max_learning_rate, mode, exp_gamma
        self.scale_fn, self.scale_mode = scale_fn, scale_mode
        super().__init__(base_learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        finished, into = divmod(self.last_epoch, self._up + self._down)
        if self.scale_fn is not None:
            peak = self.scale_fn(finished + 1 if self.scale_mode == "cycle" else self.last_epoch)
        elif self.mode == "exp_range":
            peak = self.gamma**self.last_epoch
        else:
            peak = 0.5**finished if self.mode == "triangular2" else 1
        height = min(into / self._up, 1 - (into - self._up) / self._down)
        return _line(self.base_lr, self.max_lr, height * peak)
