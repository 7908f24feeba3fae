"""The seed and the state of the random numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan._bridge.place import making_on, moved, resolved
from sampan._generated import ops
from sampan._tensor import Tensor

__all__ = [
    "Generator",
    "get_cuda_rng_state",
    "get_rng_state",
    "manual_seed",
    "seed",
    "set_cuda_rng_state",
    "set_rng_state",
]


class Generator:
    """The source of a device's random numbers, or without one of the default device's."""

    def __init__(self, device: object = None) -> None:
        self._place = None if device is None else resolved(device)

    def manual_seed(self, seed: int) -> Generator:
        """Restarts the random numbers of every device."""
        ops.seed(int(seed))
        return self

    def initial_seed(self) -> int:
        return int(self.get_state()[0])

    def get_state(self) -> Tensor:
        with making_on(self._place):
            return ops.get_rng_state()[0]

    def set_state(self, state: Tensor) -> None:
        set_rng_state([state], self._place)


def seed(seed: Any) -> Any:
    """Restarts the random numbers, and gives their `Generator`."""
    return Generator().manual_seed(seed)


manual_seed = seed


def get_rng_state(device: object = None) -> list[Tensor]:
    """Where the random numbers stand, for `set_rng_state`."""
    return [Generator(device).get_state()]


def set_rng_state(state_list: Any, device: object = None) -> None:
    """Takes the random numbers back to where `get_rng_state` found them."""
    # A GPU's state goes to the GPU that it is on.
    ops.set_rng_state(state_list if device is None else [moved(x, device) for x in state_list])


def get_cuda_rng_state() -> list[Tensor]:
    """One state for each GPU."""
    return [Generator(f"gpu:{i}").get_state() for i in range(ops.device_count())]


def set_cuda_rng_state(state_list: Sequence[Tensor]) -> None:
    """Takes one state for each GPU."""
    if len(state_list) != (gpus := ops.device_count()):
        raise ValueError(f"set_cuda_rng_state: there are {gpus} GPUs, got {len(state_list)} states")
    for i, state in enumerate(state_list):
        set_rng_state([state], f"gpu:{i}")
