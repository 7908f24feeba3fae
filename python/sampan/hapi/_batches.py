"""From a data set or a loader to flat lists of tensors."""

from collections.abc import Mapping
from typing import Any

from sampan import io


def fields_of(batch: Any) -> list[Any]:
    """The leaves of a batch. As in Paddle, those of a dict are in the order of their keys."""
    if isinstance(batch, Mapping):
        batch = [batch[key] for key in sorted(batch)]
    if isinstance(batch, (list, tuple)):
        return [field for part in batch for field in fields_of(part)]
    return [batch]


def loader_of(
    data: Any,
    batch_size: int,
    num_workers: int,
    shuffle: bool = False,
    drop_last: bool = False,
    is_shared: bool = False,
) -> Any:
    """Batches a data set. Anything else is taken to give batches already.

    Each process of a job gets all the batches, or if the data `is_shared` its own share.
    """
    if isinstance(data, io.IterableDataset):
        return io.DataLoader(
            data, batch_size=batch_size, drop_last=drop_last, num_workers=num_workers
        )
    if isinstance(data, io.Dataset):
        replicas, rank = (None, None) if is_shared else (1, 0)
        # This sampler is seeded by the epoch, so the order is Paddle's.
        sampler = io.DistributedBatchSampler(data, batch_size, replicas, rank, shuffle, drop_last)
        return io.DataLoader(data, batch_sampler=sampler, num_workers=num_workers)
    return data


def steps_in(loader: Any) -> int | None:
    try:
        return len(loader)
    except (TypeError, ValueError, RuntimeError):
        return None
