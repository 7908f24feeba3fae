"""Paddle's spelling of loss scaling."""

from collections.abc import Mapping
from typing import Any

from sampan._bridge.place import making_on
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.amp._loss_scale import LossScale

#: The keys of a saved state, each with its field in `LossScale`.
_FIELDS = {
    "incr_ratio": "growth",
    "decr_ratio": "backoff",
    "incr_every_n_steps": "growth_interval",
    "decr_every_n_nan_or_inf": "backoff_interval",
    "incr_count": "good_steps",
    "decr_count": "bad_steps",
}


class GradScaler:
    """Scales a loss so that float16 gradients do not underflow, and skips a step that overflows."""

    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 65536.0,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 2000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        self._enable, self._is_dynamic = enable, enable and use_dynamic_loss_scaling
        self._initial = float(init_loss_scaling) if enable else 1.0
        self._loss_scale = LossScale(
            self._initial, incr_ratio, decr_ratio, incr_every_n_steps, decr_every_n_nan_or_inf
        )

    def scale(self, var: Tensor) -> Tensor:
        if not isinstance(var, Tensor):
            raise TypeError(f"scale: expected a tensor, got {type(var).__name__}")
        return self._loss_scale.scaled(var) if self._enable else var

    def unscale_(self, optimizer: Any) -> None:
        """Gives the gradients their true size before `step`, as for clipping them."""
        if self._enable:
            self._loss_scale.unscale(optimizer, optimizer._parameters())

    def _may_step(self, optimizer: Any) -> bool:
        return not self._enable or self._loss_scale.may_step(optimizer, optimizer._parameters())

    def step(self, optimizer: Any) -> None:
        """Takes the optimizer's step, unless a gradient is not finite."""
        if self._may_step(optimizer):
            optimizer.step()
        if not self._is_dynamic:
            self._loss_scale.end_step()

    def minimize(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """`step` by the optimizer's `minimize`, and then `update`."""
        result = optimizer.minimize(*args, **kwargs) if self._may_step(optimizer) else (None, None)
        self.update()
        return result

    def update(self) -> None:
        """Lowers the scale after an overflow, and raises it after many steps without one."""
        scale, before = self._loss_scale, self._loss_scale.value
        if self._is_dynamic:
            scale.adjust()
        scale.end_step()
        if scale.value < before:
            print(
                f"Found inf or nan, current scale is: {before}, "
                f"decrease to: {before}*{scale.backoff}"
            )

    def is_enable(self) -> bool:
        return self._enable

    def is_use_dynamic_loss_scaling(self) -> bool:
        return self._is_dynamic

    def get_init_loss_scaling(self) -> float:
        return self._initial

    def set_init_loss_scaling(self, new_init_loss_scaling: float) -> None:
        self._loss_scale.change(value=float(new_init_loss_scaling))
        self._initial = self._loss_scale.value

    def get_incr_ratio(self) -> float:
        return self._loss_scale.growth

    def set_incr_ratio(self, new_incr_ratio: float) -> None:
        self._loss_scale.change(growth=new_incr_ratio)

    def get_decr_ratio(self) -> float:
        return self._loss_scale.backoff

    def set_decr_ratio(self, new_decr_ratio: float) -> None:
        self._loss_scale.change(backoff=new_decr_ratio)

    def get_incr_every_n_steps(self) -> int:
        return self._loss_scale.growth_interval

    def set_incr_every_n_steps(self, new_incr_every_n_steps: int) -> None:
        self._loss_scale.change(growth_interval=new_incr_every_n_steps)

    def get_decr_every_n_nan_or_inf(self) -> int:
        return self._loss_scale.backoff_interval

    def set_decr_every_n_nan_or_inf(self, new_decr_every_n_nan_or_inf: int) -> None:
        self._loss_scale.change(backoff_interval=new_decr_every_n_nan_or_inf)

    def state_dict(self) -> dict[str, Any]:
        if not self._enable:
            return {}
        with making_on("cpu"):
            scale = ops.full([1], self._loss_scale.value, "float32").numpy()
        fields = {key: getattr(self._loss_scale, name) for key, name in _FIELDS.items()}
        return {"scale": scale, **fields, "use_dynamic_loss_scaling": self._is_dynamic}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """The state of a scaler that was not enabled is empty, and changes nothing."""
        if self._enable and state_dict:
            self._loss_scale.change(**{name: state_dict[key] for key, name in _FIELDS.items()})
            self.set_init_loss_scaling(state_dict["scale"][0])
            self._is_dynamic = state_dict["use_dynamic_loss_scaling"]
