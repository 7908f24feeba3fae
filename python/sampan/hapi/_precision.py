"""What `amp_configs` asks of a `Model`."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from sampan import amp
from sampan.nn import Layer

_CASTING = ("level", "dtype", "custom_white_list", "custom_black_list")
_SCALING = (
    *("init_loss_scaling", "incr_ratio", "decr_ratio", "use_dynamic_loss_scaling"),
    *("incr_every_n_steps", "decr_every_n_nan_or_inf"),
)


class MixedPrecision:
    def __init__(self, configs: str | dict[str, Any], network: Layer, optimizer: object) -> None:
        options: dict[str, Any] = {"level": "O1"}
        options |= {"level": configs} if isinstance(configs, str) else configs
        for key in options.keys() - {*_CASTING, *_SCALING}:
            raise ValueError(f"prepare: amp_configs has no option {key}")
        self._casting = {key: value for key, value in options.items() if key in _CASTING}
        with amp.auto_cast(**self._casting):
            self._level = options["level"].upper()
        scaling = {key: value for key, value in options.items() if key in _SCALING}
        self.scaler = amp.GradScaler(self._level != "O0", **scaling)
        if self._level == "O2":
            amp.decorate(network, optimizer, "O2", options.get("dtype", "float16"))

    def block(self, training: bool) -> AbstractContextManager[None]:
        """Outside training, only 16-bit weights need casts."""
        return amp.auto_cast(**self._casting) if training or self._level == "O2" else nullcontext()
