"""The Python forms of ops that take or give more than the core's do: seeding, and `einsum`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan._generated import ops
from sampan._place import check_place
from sampan._tensor import Tensor

__all__ = [
    "Generator",
    "einsum",
    "get_cuda_rng_state",
    "get_rng_state",
    "manual_seed",
    "seed",
    "set_cuda_rng_state",
    "set_rng_state",
]


class Generator:
    """The source of random numbers. There is only one, for which every instance stands."""

    def __init__(self, device: object = None) -> None:
        check_place(device)

    def manual_seed(self, seed: int) -> Generator:
        ops.seed(int(seed))
        return self

    def initial_seed(self) -> int:
        return int(self.get_state()[0])

    def get_state(self) -> Tensor:
        return ops.get_rng_state()[0]

    def set_state(self, state: Tensor) -> None:
        ops.set_rng_state([state])


def seed(seed: Any) -> Any:
    """Restarts the random numbers, and gives their `Generator`."""
    return Generator().manual_seed(seed)


manual_seed = seed


def get_rng_state(device: object = None) -> list[Tensor]:
    """Where the random numbers stand, for `set_rng_state`."""
    return [Generator(device).get_state()]


def set_rng_state(state_list: Any, device: object = None) -> None:
    """Takes the random numbers back to where `get_rng_state` found them."""
    check_place(device)
    ops.set_rng_state(state_list)


def get_cuda_rng_state() -> list[Tensor]:
    """One state for each GPU, of which this build has none."""
    return []


def set_cuda_rng_state(state_list: Sequence[Tensor]) -> None:
    """Takes one state for each GPU, of which this build has none."""
    if state_list:
        raise ValueError(f"set_cuda_rng_state: there are 0 GPUs, got {len(state_list)} states")


def einsum(equation: str, *operands: Any) -> Tensor:
    """Sums of products in Einstein's notation, such as "ij,jk->ik"."""
    return ops.einsum(equation, operands)
