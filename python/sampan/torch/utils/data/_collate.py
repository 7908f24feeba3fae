"""From a list of samples to a batch."""

import sys
from collections.abc import Mapping, MutableMapping, Sequence
from copy import copy
from typing import Any

from sampan import torch
from sampan._bridge.arrays import is_numpy


def _has_numbers(value: Any) -> bool:
    return is_numpy(value) and value.dtype.kind not in "SUO"


def _mapping_like(model: Any, fields: dict[Any, Any]) -> Any:
    if isinstance(model, MutableMapping):
        same = copy(model)
        same.update(fields)
        return same
    return _converted(type(model), fields)


def _sequence_like(model: Any, fields: list[Any]) -> Any:
    """A plain tuple becomes a list, as in PyTorch."""
    if isinstance(model, tuple):
        return type(model)(*fields) if hasattr(model, "_fields") else fields
    return _converted(type(model), fields)


def _converted(container: type, fields: Any) -> Any:
    try:
        return container(fields)
    except TypeError:
        return fields


def _stack_arrays(batch: Sequence[Any]) -> Any:
    if len(shapes := {getattr(sample, "shape", ()) for sample in batch}) > 1:
        raise RuntimeError(
            f"DataLoader: the arrays of a batch must have one shape, got {sorted(shapes)}. Resize "
            "or pad them, or give a collate_fn."
        )
    return torch.as_tensor(sys.modules["numpy"].array(batch))


def default_collate(batch: Sequence[Any]) -> Any:
    """Stacks samples field by field. Text stays as it is."""
    first = batch[0]
    if isinstance(first, torch.Tensor):
        return torch.stack(list(batch))
    if isinstance(first, (str, bytes)):
        return batch
    if _has_numbers(first):
        return _stack_arrays(batch)
    if isinstance(first, (int, float)):
        return torch.tensor(batch, dtype=torch.float64 if isinstance(first, float) else None)
    if isinstance(first, Mapping):
        fields = {key: default_collate([sample[key] for sample in batch]) for key in first}
        return _mapping_like(first, fields)
    if isinstance(first, Sequence):
        if len(counts := set(map(len, batch))) > 1:
            raise RuntimeError(
                f"DataLoader: samples must have equally many fields, got {sorted(counts)}"
            )
        return _sequence_like(first, [*map(default_collate, zip(*batch, strict=True))])
    raise TypeError(
        "DataLoader: a sample must be made of tensors, arrays of numbers, numbers, text, lists and "
        f"dicts, got {type(first).__name__}. The transform ToTensor() makes a tensor of an image."
    )


def default_convert(data: Any) -> Any:
    """Makes a tensor of each NumPy array in a sample that is a batch already."""
    if _has_numbers(data):
        return torch.as_tensor(data)
    if isinstance(data, Mapping):
        return _mapping_like(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, (str, bytes)):
        return _sequence_like(data, [*map(default_convert, data)])
    return data
