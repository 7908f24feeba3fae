"""Pairs of IDX files, one of images and one of labels, gzipped or not."""

from __future__ import annotations

import gzip
import zlib
from pathlib import Path
from typing import Any

from sampan._bridge.wire import from_array
from sampan._generated import ops

STEMS = {"train": "train", "test": "t10k"}


def file_names(mode: str) -> tuple[str, str]:
    return f"{STEMS[mode]}-images-idx3-ubyte.gz", f"{STEMS[mode]}-labels-idx1-ubyte.gz"


def pair_in(folder: Path, mode: str) -> list[Path]:
    """Both files of a part, or nothing. Some unzippers turn `-idx` into `.idx`."""
    found = []
    for name in file_names(mode):
        plain = name.removesuffix(".gz")
        paths = (folder / n for n in (name, plain, plain.replace("-idx", ".idx")))
        found += [path for path in paths if path.is_file()][:1]
    return found if len(found) == 2 else []


def decode(contents: bytes, origin: object, ndim: int) -> Any:
    """The file's elements as a uint8 array: images have 3 axes, and labels 1."""
    import numpy as np

    try:
        if contents.startswith(b"\x1f\x8b"):
            contents = gzip.decompress(contents)
        array = ops.decode_idx(from_array(np.frombuffer(contents, np.uint8))).numpy()
    except (EOFError, OSError, zlib.error) as error:
        raise ValueError(f"{origin} is truncated or damaged: {error}") from None
    except ValueError as error:
        raise ValueError(f"{origin}: {str(error).removeprefix('decode_idx: ')}") from None
    if array.dtype != np.uint8 or array.ndim != ndim:
        raise ValueError(
            f"{origin} must hold {'labels' if ndim == 1 else 'images'}, as uint8 in {ndim}-D, got "
            f"{array.dtype} of shape {list(array.shape)}"
        )
    return array


def read(path: str | Path, ndim: int) -> Any:
    return decode(Path(path).read_bytes(), path, ndim)
