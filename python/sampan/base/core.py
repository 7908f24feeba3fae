from typing import Any

from sampan._bridge.wire import from_bytes
from sampan._files.mmap_storage import elements_of
from sampan._tensor import Tensor


def frombuffer(buffer: Any, dtype: Any) -> Tensor:
    """A 1-D tensor on the CPU with a copy of the bytes of `buffer`."""
    return elements_of(from_bytes(memoryview(buffer).cast("B")), dtype)
