"""The pickled files that CIFAR comes in."""

import io
import math
from typing import Any

SHAPE = (3, 32, 32)


def fields(contents: bytes) -> dict[str, Any]:
    from sampan._files.unpickling import read_pickle

    items = read_pickle(io.BytesIO(contents)).items()
    return {key.decode() if isinstance(key, bytes) else key: value for key, value in items}


def decode(contents: bytes, origin: str, labels_key: str) -> tuple[Any, list[int]]:
    """A uint8 array with a row for each image, and the labels."""
    try:
        batch = fields(contents)
        pixels = batch["data"].to_numpy()
        if pixels.dtype != "uint8" or pixels.shape[1:] != (math.prod(SHAPE),):
            raise ValueError(f"pixels must be uint8 rows, got {pixels.dtype} {pixels.shape}")
        labels = list(map(int, batch[labels_key]))
        if len(labels) != len(pixels):
            raise ValueError(f"it has {len(pixels)} images and {len(labels)} labels")
        return pixels, labels
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise ValueError(f"{origin} is not a batch of images: {error!r}") from None


def class_names(contents: bytes, origin: str, key: str) -> list[str]:
    try:
        return [
            name.decode() if isinstance(name, bytes) else name for name in fields(contents)[key]
        ]
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise ValueError(f"{origin} does not name the classes: {error!r}") from None
