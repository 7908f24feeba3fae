from collections.abc import Sequence
from typing import Any

from sampan._tensor import Tensor


class Dataset:
    """Samples that can be read by position. A subclass defines both methods."""

    def __getitem__(self, idx: int) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")


class TensorDataset(Dataset):
    """Sample `i` is row `i` of each of the tensors."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        rows = [len(tensor) for tensor in tensors]
        if len(set(rows)) != 1:
            raise AssertionError(
                f"TensorDataset: the tensors must have equally many rows, got {rows}"
            )
        self.tensors = tensors

    def __getitem__(self, idx: int) -> tuple[Tensor, ...]:
        return tuple(tensor[idx] for tensor in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])
