"""`DataParallel`, for programs that are written for several GPUs and are given one or none."""

from collections.abc import Sequence
from typing import Any

from sampan.torch._lifting import METHODS
from sampan.torch._tensor import Tensor
from sampan.torch._types import device
from sampan.torch.nn.modules.module import Module

__all__ = ["DataParallel"]


def _moved(value: Any, place: Any) -> Any:
    if isinstance(value, Tensor):
        return METHODS["to"](value, place)
    if type(value) in (list, tuple):
        return type(value)(_moved(item, place) for item in value)
    return {k: _moved(v, place) for k, v in value.items()} if type(value) is dict else value


class DataParallel(Module):
    """Runs `module` on one GPU, to which it moves the inputs, or as it is if there is none."""

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[Any] | None = None,
        output_device: Any = None,
        dim: int = 0,
    ) -> None:
        from sampan.torch import cuda

        super().__init__()
        self.module, self.dim = module, dim
        self.device_ids: list[int] = []
        if not cuda.is_available():
            return
        given = [0] if device_ids is None else [*device_ids]
        self.device_ids = [d if isinstance(d, int) else device(d).index or 0 for d in given]
        if len(given) != 1:
            raise NotImplementedError(f"DataParallel: give one device, got {device_ids}")
        # As in PyTorch, the result of a lone device stays on it, whatever `output_device` is.
        self.output_device = self.device_ids[0] if output_device is None else output_device
        module.cuda(self.device_ids[0])

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.device_ids:
            inputs, kwargs = _moved((inputs, kwargs), f"cuda:{self.device_ids[0]}")
        return self.module(*inputs, **kwargs)
