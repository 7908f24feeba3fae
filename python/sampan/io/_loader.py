import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.io._dataset import Dataset, TensorDataset


def default_collate_fn(batch: Sequence[Any]) -> Any:
    """Stacks samples field by field."""
    first = batch[0]
    if isinstance(first, Tensor):
        return ops.stack(batch)
    if isinstance(first, (str, bytes)):
        return list(batch)
    if isinstance(first, Mapping):
        return {key: default_collate_fn([sample[key] for sample in batch]) for key in first}
    if isinstance(first, Sequence):
        return [default_collate_fn(field) for field in zip(*batch, strict=True)]
    # Paddle collates through NumPy, where Python's floats are float64 and its scalars keep a dtype.
    return ops.to_tensor(
        batch, "float64" if isinstance(first, float) else getattr(first, "dtype", None)
    )


def _shuffled(count: int) -> list[int]:
    """Paddle shuffles with NumPy's generator, which no program has seeded before importing it."""
    numpy = sys.modules.get("numpy")
    return numpy.random.permutation(count).tolist() if numpy else random.sample(range(count), count)


def _is_table(data: object) -> TypeGuard[Tensor]:
    return isinstance(data, Tensor) and data.ndim > 1


class DataLoader:
    """Batches of a data set's samples, or of a tensor's rows."""

    def __init__(
        self,
        dataset: Dataset | Tensor | Sequence[Any],
        *,
        batch_size: int = 1,
        shuffle: bool = False,
        drop_last: bool = False,
        collate_fn: Callable[[list[Any]], Any] | None = None,
    ) -> None:
        if not isinstance(batch_size, int) or batch_size < 1:
            raise AssertionError(
                f"DataLoader: batch_size must be a positive integer, got {batch_size!r}"
            )
        self.dataset = dataset
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.drop_last = drop_last
        self.collate_fn = collate_fn or default_collate_fn

    def __len__(self) -> int:
        whole, rest = divmod(len(self.dataset), self.batch_size)
        return whole + (rest > 0 and not self.drop_last)

    def __iter__(self) -> Iterator[Any]:
        count, size = len(self.dataset), self.batch_size
        order = _shuffled(count) if self.shuffle else range(count)
        for first in range(0, len(self) * size, size):
            yield self._batch(order[first : first + size])

    def _batch(self, rows: Sequence[int]) -> Any:
        if self.collate_fn is default_collate_fn:
            # The same batch in one call for each table, rather than one for each row.
            if _is_table(self.dataset):
                return ops.index(self.dataset, [rows])
            if type(self.dataset) is TensorDataset and all(map(_is_table, self.dataset.tensors)):
                return [ops.index(table, [rows]) for table in self.dataset.tensors]
        return self.collate_fn([self.dataset[i] for i in rows])

    __call__ = __iter__
