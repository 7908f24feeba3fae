"""The factor that keeps float16 gradients from underflowing, in neither library's spelling."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from sampan._functions.autocast import casting_as
from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import Tensor

#: Both the scale and its reciprocal must fit in float32.
_SMALLEST, _LARGEST = 2.0**-126, 2.0**127


@dataclass
class LossScale:
    value: float
    growth: float
    backoff: float
    #: How many steps in a row make it grow, and how many overflows in a row make it back off.
    growth_interval: int
    backoff_interval: int = 1
    good_steps: int = 0
    bad_steps: int = 0
    #: Since the last update: whether each unscaled optimizer overflowed, and which have stepped.
    overflows: dict[object, bool] = field(default_factory=dict)
    stepped: set[object] = field(default_factory=set)

    def __post_init__(self) -> None:
        if not self.backoff < 1 < self.growth:
            raise AssertionError(
                "GradScaler: the ratio that raises the scale must be above 1, and the one that "
                f"lowers it below 1, got {self.growth} and {self.backoff}"
            )
        if not (self.value > 0 and min(self.growth_interval, self.backoff_interval) >= 1):
            raise ValueError("GradScaler: the scale and the numbers of steps must be positive")

    def change(self, **fields: Any) -> None:
        """Sets all the fields, or none if one is bad."""
        vars(self).update(vars(replace(self, **fields)))

    def scaled(self, loss: Tensor) -> Tensor:
        """In at least 32 bits, since float16 ends at 65504."""
        with casting_as((None, None)):
            return ops.scale(
                ops.astype(loss, "float32") if loss.itemsize == 2 else loss, self.value
            )

    @GradMode(enabled=False)
    def unscale(self, optimizer: object, parameters: Iterable[Tensor]) -> None:
        if optimizer in self.overflows:
            raise RuntimeError("unscale_: these gradients have been unscaled since the last update")
        gradients = [g for p in dict.fromkeys(parameters) if (g := p.grad) is not None]
        with casting_as((None, None)):
            finite = [ops.all(ops.isfinite(ops.scale_(g, 1 / self.value))) for g in gradients]
            # One read, so that a GPU is waited for once.
            self.overflows[optimizer] = bool(finite) and not ops.all(ops.stack(finite)).item()

    def may_step(self, optimizer: object, parameters: Iterable[Tensor]) -> bool:
        """Unscales the gradients unless that is done, and tells whether all are finite."""
        if optimizer in self.stepped:
            raise RuntimeError("step: this optimizer has taken its step; call update() first")
        if optimizer not in self.overflows:
            self.unscale(optimizer, parameters)
        self.stepped.add(optimizer)
        return not self.overflows[optimizer]

    def end_step(self) -> None:
        self.overflows.clear()
        self.stepped.clear()

    def adjust(self) -> None:
        if any(self.overflows.values()):
            self.good_steps, self.bad_steps = 0, self.bad_steps + 1
        else:
            self.good_steps, self.bad_steps = self.good_steps + 1, 0
        if self.bad_steps >= self.backoff_interval:
            self.bad_steps, self.value = 0, max(self.value * self.backoff, _SMALLEST)
        if self.good_steps >= self.growth_interval:
            self.good_steps = 0
            self.value *= self.growth if self.value * self.growth <= _LARGEST else 1
