"""Mixed precision, which Sampan lacks. As in Paddle without a GPU, it changes no result."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from sampan._tensor import Tensor

__all__ = ["GradScaler", "auto_cast", "decorate", "is_autocast_enabled"]


def _check(op: str, level: str, levels: tuple[str, ...], dtype: str) -> None:
    if level not in levels:
        raise ValueError(f"{op}: level must be one of {', '.join(levels)}, got {level!r}")
    if dtype not in ("float16", "bfloat16"):
        raise ValueError(f"{op}: dtype must be float16 or bfloat16, got {dtype!r}")


def _warn_of_no_effect(op: str) -> None:
    warnings.warn(f"{op}: Sampan has no mixed precision, so this has no effect", stacklevel=2)


@contextmanager
def auto_cast(
    enable: bool = True,
    custom_white_list: Collection[str] | None = None,
    custom_black_list: Collection[str] | None = None,
    level: str = "O1",
    dtype: str = "float16",
    use_promote: bool = True,
) -> Iterator[None]:
    """A block in which Paddle would run some ops in `dtype`."""
    if enable:
        _check("auto_cast", level.upper(), ("O0", "OD", "O1", "O2"), dtype.lower())
        if both := set(custom_white_list or ()) & set(custom_black_list or ()):
            raise ValueError(f"auto_cast: {', '.join(sorted(both))} cannot be on both lists")
        _warn_of_no_effect("auto_cast")
    yield


def is_autocast_enabled(device_type: str | None = None) -> bool:
    return False


def decorate(
    models: Any,
    optimizers: Any = None,
    level: str = "O1",
    dtype: str = "float16",
    master_weight: bool | None = None,
    save_dtype: str | None = None,
    master_grad: bool = False,
    excluded_layers: object = None,
) -> Any:
    """The models, and the optimizers if given. Paddle would cast the weights on a GPU."""
    _check("decorate", level, ("O1", "O2"), dtype)
    if save_dtype not in (None, "float32"):
        raise NotImplementedError(
            f"decorate: weights are saved as they are; cast the layer for {save_dtype!r}"
        )
    return models if optimizers is None else (models, optimizers)


class GradScaler:
    """Scales a loss so that float16 gradients do not underflow. On the CPU the scale is 1."""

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
        if enable:
            _warn_of_no_effect("GradScaler")

    def scale(self, var: Tensor) -> Tensor:
        if not isinstance(var, Tensor):
            raise TypeError(f"scale: expected a tensor, got {type(var).__name__}")
        return var

    def step(self, optimizer: Any) -> None:
        optimizer.step()

    def minimize(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        return optimizer.minimize(*args, **kwargs)

    def unscale_(self, optimizer: Any) -> None:
        """The gradients were never scaled."""

    def update(self) -> None:
        """The scale stays at 1."""

    def is_enable(self) -> bool:
        return False

    is_use_dynamic_loss_scaling = is_enable

    def get_init_loss_scaling(self) -> float:
        return 1.0

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """A scale that was found on a GPU does not apply."""
