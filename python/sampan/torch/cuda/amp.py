"""The older names of `torch.amp`, which most tutorials use."""

from typing import Any

from sampan.torch import amp as _amp


class autocast(_amp.autocast):
    def __init__(self, enabled: bool = True, dtype: Any = "float16", cache_enabled: bool = True):
        super().__init__("cuda", dtype, enabled, cache_enabled)


class GradScaler(_amp.GradScaler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("cuda", *args, **kwargs)
