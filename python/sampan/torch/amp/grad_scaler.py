"""PyTorch's spelling of loss scaling."""

from collections.abc import Iterable, Mapping
from typing import Any

import sampan as paddle
from sampan.amp._loss_scale import LossScale
from sampan.torch import Tensor
from sampan.torch._lifting import lift
from sampan.torch.amp.autocast_mode import can_run_on

#: The keys of a saved state, each with its field in `LossScale`.
_FIELDS = {
    "scale": "value",
    "growth_factor": "growth",
    "backoff_factor": "backoff",
    "growth_interval": "growth_interval",
    "_growth_tracker": "good_steps",
}


def _parameters(optimizer: Any) -> list[paddle.Tensor]:
    found = [p._inner for group in optimizer.param_groups for p in group["params"]]
    if any(p.dtype is paddle.float16 and p.grad is not None for p in found):
        raise ValueError("GradScaler: float16 gradients would underflow; keep the weights float32")
    return found


class GradScaler:
    """Scales a loss so that float16 gradients do not underflow, and skips a step that overflows."""

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 65536.0,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        self._enabled = enabled and can_run_on("GradScaler", str(device))
        self._scale = LossScale(float(init_scale), growth_factor, backoff_factor, growth_interval)

    def scale(self, outputs: Any) -> Any:
        """Takes a tensor or several."""
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            return lift(self._scale.scaled, "MulBackward0")(outputs)
        if isinstance(outputs, str) or not isinstance(outputs, Iterable):
            raise ValueError(f"scale: expected a tensor or several, got {type(outputs).__name__}")
        scaled = map(self.scale, outputs)
        return type(outputs)(scaled) if isinstance(outputs, (list, tuple)) else scaled

    def unscale_(self, optimizer: Any) -> None:
        """Gives the gradients their true size before `step`, as for clipping them."""
        if self._enabled:
            self._scale.unscale(optimizer, _parameters(optimizer))

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """Takes the optimizer's step, unless a gradient is not finite."""
        if self._enabled and (args or "closure" in kwargs):
            raise RuntimeError("step: the gradients of a closure would not be unscaled")
        if self._enabled and not self._scale.may_step(optimizer, _parameters(optimizer)):
            return None
        return optimizer.step(*args, **kwargs)

    def update(self, new_scale: Any = None) -> None:
        """Lowers the scale after an overflow, and raises it after many steps without one."""
        if not self._enabled:
            return
        if new_scale is not None:
            self._scale.change(value=float(new_scale))
        elif self._scale.overflows:
            self._scale.adjust()
        else:
            raise AssertionError("update: call step or unscale_ first")
        self._scale.end_step()

    def is_enabled(self) -> bool:
        return self._enabled

    def get_scale(self) -> float:
        return self._scale.value if self._enabled else 1.0

    def get_growth_factor(self) -> float:
        return self._scale.growth

    def set_growth_factor(self, new_factor: float) -> None:
        self._scale.change(growth=new_factor)

    def get_backoff_factor(self) -> float:
        return self._scale.backoff

    def set_backoff_factor(self, new_factor: float) -> None:
        self._scale.change(backoff=new_factor)

    def get_growth_interval(self) -> int:
        return self._scale.growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        self._scale.change(growth_interval=new_interval)

    def state_dict(self) -> dict[str, Any]:
        fields = _FIELDS.items() if self._enabled else ()
        return {key: getattr(self._scale, name) for key, name in fields}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if not self._enabled:
            return
        if not state_dict:
            raise RuntimeError(
                "load_state_dict: this is the state of a scaler that was not enabled"
            )
        self._scale.change(**{name: state_dict[key] for key, name in _FIELDS.items()})
