"""Data parallelism, as it is with a single process."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from sampan.nn import Layer

__all__ = [
    "DataParallel",
    "ParallelEnv",
    "barrier",
    "get_rank",
    "get_world_size",
    "init_parallel_env",
    "is_initialized",
    "spawn",
]


class ParallelEnv:
    """This process's place among those that train together."""

    rank = local_rank = device_id = dev_id = 0
    world_size = nranks = 1
    current_endpoint = ""


def init_parallel_env() -> None:
    """Connects the processes. One alone has none to meet."""


def is_initialized() -> bool:
    """Whether there is a group of processes."""
    return False


def get_rank(group: None = None) -> int:
    return ParallelEnv.rank


def get_world_size(group: None = None) -> int:
    return ParallelEnv.world_size


def barrier(group: None = None) -> None:
    """Waits until every process is here."""


def spawn(func: Callable[..., object], args: Sequence[object] = (), nprocs: int = -1) -> None:
    """Runs `func` in this process. `nprocs` is 1, or -1 for as many as there can be."""
    if nprocs not in (-1, 1):
        raise NotImplementedError(f"spawn: this build runs a single process, got nprocs={nprocs}")
    func(*args)


class DataParallel(Layer):
    """Wraps a layer, and leaves the keys of its state as they are."""

    def __init__(
        self,
        layers: Layer,
        strategy: object = None,
        comm_buffer_size: int = 25,
        last_comm_buffer_size: float = 1,
        find_unused_parameters: bool = False,
        group: None = None,
    ) -> None:
        if not isinstance(layers, Layer):
            raise TypeError(f"DataParallel: expected a layer, got {type(layers).__name__}")
        super().__init__(f"{layers.full_name()}_data_parallel")
        self._layers = layers

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self._layers(*inputs, **kwargs)

    def no_sync(self) -> AbstractContextManager[None]:
        """A block in which gradients stay in their process."""
        return nullcontext()

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.state_dict(*args, **kwargs)

    def set_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.set_state_dict(*args, **kwargs)

    set_dict = load_dict = set_state_dict
