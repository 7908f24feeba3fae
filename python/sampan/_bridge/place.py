"""Where tensors live. Where there is no GPU back end, a request for a GPU only brings a warning."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from sampan._bridge.transport import transport
from sampan._bridge.wire import call
from sampan._generated.enums import Op

if TYPE_CHECKING:
    from sampan._tensor import Tensor

_DEVICE = re.compile(r"cpu(:0)?|(gpu|cuda)(:\d+)?|gpu_pinned")
_HAS_WEBGPU = sys.platform == "emscripten"
_has_had_gpu = _is_default_unasked = False


@cache
def has_cuda() -> bool:
    return call(Op.CUDA_VERSIONS) is not None


def has_gpu_backend() -> bool:
    """Whether the build has CUDA, or WebGPU is on."""
    return has_cuda() or (_HAS_WEBGPU and call(Op.DEVICE_COUNT) > 0)


def _may_be_on_gpu() -> bool:
    """Tensors stay where they are when the notebook's switch is turned off."""
    global _has_had_gpu
    _has_had_gpu = _has_had_gpu or has_gpu_backend()
    return _has_had_gpu


def follow_switch(is_on: bool) -> None:
    """With a GPU, Paddle makes its tensors there unasked. PyTorch does not."""
    global _is_default_unasked
    _is_default_unasked = is_on and _may_be_on_gpu() and "sampan.torch" not in sys.modules
    if _is_default_unasked or not is_on:
        call(Op.SET_DEFAULT_PLACE, "gpu" if is_on else "cpu")


def set_default(place: object) -> None:
    global _is_default_unasked
    call(Op.SET_DEFAULT_PLACE, resolved(place))
    _is_default_unasked = False


def leave_unasked_gpu() -> None:
    if _is_default_unasked:
        set_default("cpu")


@cache
def _warn_of_no_gpu(reason: str) -> None:
    # The warnings module would quote a line of Sampan, and repeat itself for each caller.
    print(f"sampan: {reason}, so tensors stay on the CPU", file=sys.stderr)


def _finds_gpu() -> bool:
    if has_gpu_backend():
        return True
    reason = transport.request_gpu() if _HAS_WEBGPU else "this build has no GPU back end"
    if reason:
        _warn_of_no_gpu(reason)
    return _may_be_on_gpu() and not reason


class Place:
    def __init__(self, device: str = "cpu") -> None:
        self._device = device
        resolved(device)

    def is_cpu_place(self) -> bool:
        return self._device == "cpu"

    def is_gpu_place(self) -> bool:
        return self._device.startswith("gpu:")

    def is_cuda_pinned_place(self) -> bool:
        return self._device == "gpu_pinned"

    def gpu_device_id(self) -> int:
        return int(self._device.partition(":")[2] or 0)

    def __repr__(self) -> str:
        return f"Place({self._device})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Place) and other._device == self._device

    def __hash__(self) -> int:
        return hash(self._device)


class CPUPlace(Place):
    """The main memory."""

    def __init__(self) -> None:
        super().__init__("cpu")


class CUDAPlace(Place):
    """The memory of a GPU."""

    def __init__(self, id: int) -> None:
        super().__init__(f"gpu:{id}")

    get_device_id = Place.gpu_device_id


class CUDAPinnedPlace(Place):
    """Main memory that a GPU reads quickly."""

    def __init__(self) -> None:
        super().__init__("gpu_pinned")


class Device(str):
    """A device by its name, such as "cpu" or "cuda:0"."""

    def __new__(cls, type: str = "cpu", index: int | None = None) -> "Device":
        name = type if index is None else f"{type}:{index}"
        resolved(name)
        return super().__new__(cls, name)

    @property
    def type(self) -> str:
        return self.split(":")[0]

    @property
    def index(self) -> int | None:  # type: ignore[override]
        number = self.partition(":")[2]
        return int(number) if number else None


def is_place(value: object) -> bool:
    if isinstance(value, str):
        return _DEVICE.fullmatch(value.lower()) is not None
    return isinstance(value, Place)


def resolved(place: object) -> str:
    """The core's name for a place, or for the name of a device."""
    # Tutorials write f"gpu:{str(place)[-2]}" for a GPU's place, and give it Place(cpu) too.
    if isinstance(place, str) and place == "gpu:u":
        return "cpu"
    if not is_place(place):
        raise ValueError(f'there is no device {place!r}; give a Place, "cpu", "gpu" or "gpu:N"')
    name = (place._device if isinstance(place, Place) else str(place)).lower()
    return name.replace("cuda", "gpu") if not name.startswith("cpu") and _finds_gpu() else "cpu"


def gpu_named(device: object) -> str:
    """The same, where a number is that of a GPU, and None is this process's own."""
    is_number = isinstance(device, int)
    return resolved("gpu" if device is None else f"gpu:{device}" if is_number else device)


def place_named(name: str) -> Place:
    if name.startswith("gpu:"):
        return CUDAPlace(int(name.removeprefix("gpu:")))
    return CPUPlace() if name == "cpu" else CUDAPinnedPlace()


def device_named(name: str) -> str:
    """PyTorch's spelling, in which pinned memory is the CPU's."""
    return name.replace("gpu", "cuda") if name.startswith("gpu:") else "cpu"


def moved(x: "Tensor", place: object = None, blocking: bool = True) -> "Tensor":
    """`x` if it is at `place` or else at the default one, and otherwise a copy there."""
    name = None if place is None else resolved(place)
    if not _may_be_on_gpu():
        return x
    if name is None:
        name = call(Op.PLACE_NAME, None)
    elif name == "gpu":
        with making_on(name):
            name = call(Op.PLACE_NAME, None)
    return x if call(Op.PLACE_NAME, x) == name else call(Op.TO_PLACE, x, name, blocking)


@contextmanager
def making_on(place: object) -> Iterator[None]:
    """A block in which `place` is the default one, unless it is None."""
    if place is None:
        yield
        return
    before = call(Op.EXCHANGE_THREAD_PLACE, resolved(place))
    try:
        yield
    finally:
        call(Op.EXCHANGE_THREAD_PLACE, before)
