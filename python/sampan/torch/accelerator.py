"""The device beside the CPU, which for Sampan is a GPU with CUDA or none."""

from sampan.torch import cuda as _cuda
from sampan.torch._types import device as _device
from sampan.torch.cuda import device_count as device_count
from sampan.torch.cuda import empty_cache as empty_cache
from sampan.torch.cuda import is_available as is_available
from sampan.torch.cuda import memory_allocated as memory_allocated
from sampan.torch.cuda import memory_reserved as memory_reserved
from sampan.torch.cuda import synchronize as synchronize

current_device_index = _cuda.current_device


def current_accelerator(check_available: bool = False) -> _device | None:
    """None where there is no GPU, with or without `check_available`."""
    return _device("cuda") if is_available() else None
