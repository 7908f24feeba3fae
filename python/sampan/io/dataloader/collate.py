"""From a list of samples to a batch."""

import sys
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

from sampan._bridge.arrays import is_numpy
from sampan._generated import ops
from sampan._tensor import Tensor


def default_collate_fn(batch: Sequence[Any]) -> Any:
    """Stacks samples field by field. Text stays as it is."""
    first = batch[0]
    if isinstance(first, Tensor):
        return ops.stack(batch)
    if isinstance(first, (str, bytes)):
        return batch
    if is_numpy(first) or isinstance(first, Number):
        return _stacked(batch)
    if isinstance(first, Mapping):
        return {key: default_collate_fn([sample[key] for sample in batch]) for key in first}
    if isinstance(first, Sequence):
        if len(counts := set(map(len, batch))) > 1:
            raise RuntimeError(
                f"DataLoader: samples must have equally many fields, got {sorted(counts)}"
            )
        return [default_collate_fn(field) for field in zip(*batch, strict=True)]
    raise TypeError(
        "DataLoader: a sample must be made of tensors, arrays, numbers, text, lists and dicts, got "
        f"{type(first).__name__}. The transform ToTensor() makes a tensor of an image."
    )


def _stacked(batch: Sequence[Any]) -> Any:
    numpy = sys.modules.get("numpy")
    if numpy is None:
        kinds = set(map(type, batch))
        widest = "complex128" if complex in kinds else "float64" if float in kinds else None
        return ops.to_tensor(batch, widest)
    if len(shapes := {getattr(sample, "shape", ()) for sample in batch}) > 1:
        raise ValueError(
            f"DataLoader: the arrays of a batch must have one shape, got {sorted(shapes)}. Resize "
            "or pad them, or give a collate_fn."
        )
    # On WebAssembly, NumPy would give Python's integers 32 bits.
    return numpy.array(batch, "int64" if all(type(x) is int for x in batch) else None)


def default_convert_fn(batch: Any) -> Any:
    """What stands in for `default_collate_fn` when each sample is a batch already."""
    return batch
