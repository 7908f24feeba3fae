"""Where tensors live. Every tensor is on the CPU, and a request for a GPU only brings a warning."""

import re
import sys
from functools import cache

_DEVICE = re.compile(r"cpu(:0)?|(gpu|cuda)(:\d+)?|gpu_pinned")


@cache
def _warn_of_no_gpu() -> None:
    # The warnings module would quote a line of Sampan, and repeat itself for each caller.
    print("sampan: this build has no GPU back end, so tensors stay on the CPU", file=sys.stderr)


class Place:
    def __init__(self, device: str = "cpu") -> None:
        self._device = device
        check_place(device)

    def is_cpu_place(self) -> bool:
        return self._device == "cpu"

    def is_gpu_place(self) -> bool:
        return self._device.startswith("gpu:")

    def is_cuda_pinned_place(self) -> bool:
        return self._device == "gpu_pinned"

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


class CUDAPinnedPlace(Place):
    """Main memory that a GPU reads quickly."""

    def __init__(self) -> None:
        super().__init__("gpu_pinned")


class Device(str):
    """A device by its name, such as "cpu" or "cuda:0"."""

    def __new__(cls, type: str = "cpu", index: int | None = None) -> "Device":
        name = type if index is None else f"{type}:{index}"
        check_place(name)
        return super().__new__(cls, name)

    @property
    def type(self) -> str:
        return self.partition(":")[0]

    @property
    def index(self) -> int | None:  # type: ignore[override]
        number = self.partition(":")[2]
        return int(number) if number else None


def is_place(value: object) -> bool:
    if isinstance(value, str):
        return _DEVICE.fullmatch(value.lower()) is not None
    return isinstance(value, Place)


def check_place(*places: object) -> None:
    """Each is a place, the name of a device, or None for the default."""
    for place in places:
        if place is not None and not is_place(place):
            raise ValueError(f'there is no device {place!r}; give a Place, "cpu", "gpu" or "gpu:N"')
        if isinstance(place, str) and not place.lower().startswith("cpu"):
            _warn_of_no_gpu()
