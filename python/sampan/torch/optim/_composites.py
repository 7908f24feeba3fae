"""Schedulers that run others."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from sampan.torch.optim._scheduler import LRScheduler, ReduceLROnPlateau
from sampan.torch.optim.optimizer import Optimizer


class _Composite(LRScheduler):
    def __init__(self, optimizer: Any, schedulers: Sequence[Any]) -> None:
        self._require(schedulers, "it needs at least one scheduler")
        for each in schedulers:
            rule = f"it takes schedulers, got {type(each).__name__}"
            self._require(hasattr(each, "optimizer"), rule, TypeError)
            optimizer = optimizer or each.optimizer
            self._require(each.optimizer is optimizer, "all schedulers must have its optimizer")
            self._require(not isinstance(each, ReduceLROnPlateau), "it has no metric to pass on")
        self._attach(optimizer)
        self._schedulers = list(schedulers)

    def state_dict(self) -> dict[str, Any]:
        return self._state_with("_schedulers", [each.state_dict() for each in self._schedulers])

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        for each, state in zip(self._schedulers, state_dict["_schedulers"], strict=True):
            each.load_state_dict(state)
        super().load_state_dict({**state_dict, "_schedulers": self._schedulers})


class ChainedScheduler(_Composite):
    """Steps each of `schedulers` at every epoch."""

    def __init__(self, schedulers: Sequence[Any], optimizer: Optimizer | None = None) -> None:
        super().__init__(optimizer, schedulers)
        self._record_rates()

    def step(self) -> None:  # type: ignore[override]
        for each in self._schedulers:
            each.step()
        self._record_rates()


class SequentialLR(_Composite):
    """Goes on to the next of `schedulers` at each of the `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[Any],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        super().__init__(optimizer, schedulers)
        rule = f"{len(schedulers)} schedulers need one milestone fewer, got {milestones}"
        self._require(len(milestones) == len(schedulers) - 1, rule)
        self._milestones = milestones
        self.last_epoch = last_epoch + 1
        # Each took a step when it was made, and only the first one should have.
        self._set_rates([group["initial_lr"] for group in optimizer.param_groups])
        _take_back_step(self)
        self._initial_step()

    def _initial_step(self) -> None:
        self._schedulers[0]._initial_step()
        self._record_rates()

    def _move(self, epoch: Any) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        turn = bisect_right(self._milestones, self.last_epoch)
        if epoch == 0 or (turn and self._milestones[turn - 1] == self.last_epoch):
            self._schedulers[turn]._move(0)
        else:
            self._schedulers[turn].step()
        self._record_rates()

    def step(self) -> None:  # type: ignore[override]
        self._move(None)


def _take_back_step(scheduler: LRScheduler) -> None:
    if isinstance(scheduler, _Composite):
        for each in scheduler._schedulers:
            _take_back_step(each)
    else:
        scheduler.last_epoch -= 1
