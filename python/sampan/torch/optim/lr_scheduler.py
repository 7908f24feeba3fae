"""Learning rates that change with the epoch.

Most schedulers change the rate that a group has, so that several can act on one optimizer.
`_get_closed_form_lr` gives the rates from the start instead, for a jump to an epoch.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from sampan._generated import ops
from sampan.torch.optim._composites import ChainedScheduler, SequentialLR
from sampan.torch.optim._cycles import (
    CosineAnnealingLR,
    CosineAnnealingWarmRestarts,
    CyclicLR,
    OneCycleLR,
)
from sampan.torch.optim._scheduler import LRScheduler, ReduceLROnPlateau, attributes_of
from sampan.torch.optim.optimizer import Optimizer

__all__ = [
    "ChainedScheduler",
    "ConstantLR",
    "CosineAnnealingLR",
    "CosineAnnealingWarmRestarts",
    "CyclicLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "MultiplicativeLR",
    "OneCycleLR",
    "PolynomialLR",
    "ReduceLROnPlateau",
    "SequentialLR",
    "StepLR",
]


class _LRScheduler(LRScheduler):
    """The older name of the base."""


class _Scaling(LRScheduler):
    """Scales all rates alike. A subclass says by how much they have changed at an epoch."""

    def _scale_at(self, epoch: Any) -> Any:
        raise NotImplementedError

    def _change(self) -> Any:
        """The factor from the epoch before to this one."""
        raise NotImplementedError

    def get_lr(self) -> list[Any]:
        change = self._change()
        return [rate * change for rate in self._rates()]

    def _get_closed_form_lr(self) -> list[Any]:
        return [rate * self._scale_at(self.last_epoch) for rate in self.base_lrs]


class _Ramp(_Scaling):
    """Changes the rates a little in each of the first `total_iters` epochs."""

    total_iters: int

    def _change(self) -> Any:
        if self.last_epoch == 0:
            return self._scale_at(0)
        if self._is_initial or self.last_epoch > self.total_iters:
            return 1
        return self._scale_at(self.last_epoch) / self._scale_at(self.last_epoch - 1)


class StepLR(_Scaling):
    """Multiplies the rates by `gamma` every `step_size` epochs."""

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _scale_at(self, epoch: Any) -> Any:
        return self.gamma ** (epoch // self.step_size)

    def _change(self) -> Any:
        return self.gamma if self.last_epoch and self.last_epoch % self.step_size == 0 else 1


class MultiStepLR(_Scaling):
    """Multiplies the rates by `gamma` at each of the `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _scale_at(self, epoch: Any) -> Any:
        return self.gamma ** sum(count for at, count in self.milestones.items() if at <= epoch)

    def _change(self) -> Any:
        return self.gamma**count if (count := self.milestones.get(self.last_epoch)) else 1


class ExponentialLR(_Scaling):
    """Multiplies the rates by `gamma` every epoch."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _scale_at(self, epoch: Any) -> Any:
        return self.gamma**epoch

    def _change(self) -> Any:
        return 1 if self._is_initial else self.gamma


class ConstantLR(_Scaling):
    """The rates times `factor`, for the first `total_iters` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        factor: float = 1 / 3,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self._require(0 <= factor <= 1, f"factor must be in [0, 1], got {factor}")
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _scale_at(self, epoch: Any) -> Any:
        return self.factor if epoch < self.total_iters else 1

    def _change(self) -> Any:
        if self.last_epoch == 0:
            return self.factor
        return 1 / self.factor if self.last_epoch == self.total_iters else 1


class LinearLR(_Ramp):
    """The rates times a factor that goes from `start_factor` to `end_factor` in `total_iters`."""

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _scale_at(self, epoch: Any) -> Any:
        # With no epochs to change in, the factor stays at its start.
        epoch, length = (epoch, self.total_iters) if self.total_iters else (0, 1)
        return ops.linear_lr(epoch, 1, length, self.start_factor, self.end_factor)


class PolynomialLR(_Ramp):
    """Takes the rates to 0 in `total_iters` epochs."""

    def __init__(
        self, optimizer: Optimizer, total_iters: int = 5, power: float = 1.0, last_epoch: int = -1
    ) -> None:
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _scale_at(self, epoch: Any) -> Any:
        if not (self.power and self.total_iters):
            return 1
        return ops.polynomial_decay(epoch, 1, self.total_iters, 0, self.power)


class _WithFunctions(LRScheduler):
    def __init__(self, optimizer: Optimizer, lr_lambda: Any, last_epoch: int = -1) -> None:
        self._attach(optimizer)
        self.lr_lambdas = self._for_each_group("lr_lambda", lr_lambda)
        super().__init__(optimizer, last_epoch)

    def state_dict(self) -> dict[str, Any]:
        return self._state_with("lr_lambdas", [*map(attributes_of, self.lr_lambdas)])

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        for function, attributes in zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=True):
            if attributes:
                vars(function).update(attributes)
        super().load_state_dict({**state_dict, "lr_lambdas": self.lr_lambdas})


class LambdaLR(_WithFunctions):
    """The first rates times `lr_lambda(epoch)`."""

    def get_lr(self) -> list[Any]:
        pairs = zip(self.base_lrs, self.lr_lambdas, strict=True)
        return [rate * scale(self.last_epoch) for rate, scale in pairs]


class MultiplicativeLR(_WithFunctions):
    """Multiplies the rates by `lr_lambda(epoch)` every epoch."""

    def get_lr(self) -> list[Any]:
        pairs = zip(self._rates(), self.lr_lambdas, strict=True)
        return [rate if self._is_initial else rate * f(self.last_epoch) for rate, f in pairs]


# Programs tell PyTorch's schedulers from their own by this attribute.
for _name in __all__:
    globals()[_name].__module__ = __name__
