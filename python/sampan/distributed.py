"""Training in several processes, which `mpirun` starts. One that runs alone is a job of one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn import Layer

__all__ = [
    "DataParallel",
    "ParallelEnv",
    "ReduceOp",
    "all_gather",
    "all_reduce",
    "barrier",
    "broadcast",
    "get_rank",
    "get_world_size",
    "init_parallel_env",
    "is_initialized",
    "reduce",
    "spawn",
]


class ParallelEnv:
    """This process's place among those that train together."""

    rank = local_rank = device_id = dev_id = 0
    world_size = nranks = 1
    current_endpoint = ""

    def __init__(self) -> None:
        # As in Paddle, `local_rank` is an older name for `rank`.
        self.rank = self.local_rank = ops.get_rank()
        self.world_size = self.nranks = ops.get_world_size()
        self.device_id = self.dev_id = ops.get_local_rank() % max(ops.device_count(), 1)


class ReduceOp(IntEnum):
    SUM, MAX, MIN, PROD, AVG = range(5)


class Task:
    """A collective that has been started. Whatever uses its tensor next comes after it."""

    def wait(self) -> bool:
        return True


def _check_group(op: str, group: object) -> None:
    if group is not None:
        raise NotImplementedError(f"{op}: the only group is that of all processes")


def init_parallel_env() -> None:
    """Meets the other processes."""
    ops.init_parallel_env()


def is_initialized() -> bool:
    """Whether there is a group of processes."""
    return ops.get_world_size() > 1


def get_rank(group: None = None) -> int:
    _check_group("get_rank", group)
    return ops.get_rank()


def get_world_size(group: None = None) -> int:
    _check_group("get_world_size", group)
    return ops.get_world_size()


def barrier(group: None = None) -> None:
    """Waits until every process is here."""
    _check_group("barrier", group)
    ops.barrier()


def all_reduce(
    tensor: Tensor, op: int = ReduceOp.SUM, group: None = None, sync_op: bool = True
) -> Task:
    """Folds `tensor` with that of each other process, in place."""
    _check_group("all_reduce", group)
    ops.all_reduce(tensor, ReduceOp(op).name.lower())
    return Task()


def reduce(
    tensor: Tensor, dst: int, op: int = ReduceOp.SUM, group: None = None, sync_op: bool = True
) -> Task:
    """`all_reduce` that changes the tensor only in the process `dst`."""
    _check_group("reduce", group)
    if not 0 <= dst < get_world_size():
        raise ValueError(f"reduce: there is no process {dst} among {get_world_size()}")
    return all_reduce(tensor if dst == get_rank() else ops.clone(ops.detach(tensor)), op)


def all_gather(
    tensor_list: list[Tensor], tensor: Tensor, group: None = None, sync_op: bool = True
) -> Task:
    """Replaces what the list holds by the `tensor` of each process."""
    _check_group("all_gather", group)
    tensor_list[:] = ops.unbind(ops.all_gather(tensor))
    return Task()


def broadcast(tensor: Tensor, src: int, group: None = None, sync_op: bool = True) -> Task:
    """Replaces the elements of `tensor` by those of the process `src`."""
    _check_group("broadcast", group)
    ops.broadcast(tensor, src)
    return Task()


def spawn(func: Callable[..., object], args: Sequence[object] = (), nprocs: int = -1) -> None:
    """Runs `func` in each process of the job. `nprocs` is their number, or -1."""
    if nprocs not in (-1, size := get_world_size()):
        raise NotImplementedError(
            f"spawn: this job has {size} of {nprocs} processes; start it with mpirun -n {nprocs}"
        )
    func(*args)


class DataParallel(Layer):
    """Wraps a layer that every process has, and leaves the keys of its state as they are.

    All start from the weights of process 0, and each backward pass averages their gradients. A
    bucket of `comm_buffer_size` megabytes is sent as soon as the pass has filled it.
    """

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
        _check_group("DataParallel", group)
        super().__init__(f"{layers.full_name()}_data_parallel")
        self._layers, self._syncs = layers, True
        self._sharing = (comm_buffer_size, find_unused_parameters)
        ops.init_parallel_env()
        if is_initialized():
            if strategy is not None or last_comm_buffer_size != 1:
                raise NotImplementedError(
                    "DataParallel: strategy and last_comm_buffer_size must keep their defaults"
                )
            for tensor in (*layers.parameters(), *layers.buffers()):
                ops.broadcast(tensor, 0)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if is_initialized():
            ops.share_gradients(self.parameters(), self._syncs, *self._sharing)
        return self._layers(*inputs, **kwargs)

    @contextmanager
    def no_sync(self) -> Iterator[None]:
        """A block whose forward passes leave their gradients to add up in each process."""
        before, self._syncs = self._syncs, False
        try:
            yield
        finally:
            self._syncs = before

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.state_dict(*args, **kwargs)

    def set_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.set_state_dict(*args, **kwargs)

    set_dict = load_dict = set_state_dict
