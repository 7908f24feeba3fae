"""`torch.save` and `torch.load`, in PyTorch's own formats. Loading runs no code from the file."""

import os
import pickle
from contextlib import nullcontext
from typing import IO, Any

from sampan._bridge.place import making_on
from sampan._bridge.wire import from_bytes
from sampan._files import Where, safetensors
from sampan._files.arrays import Refusal
from sampan._files.atomic import replacing
from sampan._generated.ops import file_format
from sampan.torch._lifting import wrap
from sampan.torch.serialization import _legacy, _zip
from sampan.torch.serialization._restoring import placed, restored

__all__ = ["load", "save"]

_TAR_MAGIC = slice(257, 262)


def save(
    obj: object,
    f: Where,
    pickle_module: Any = pickle,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Writes a tensor, a state dict, or any nesting of them with plain data, but no module."""
    _check("save", f, "write", pickle_module)
    if not isinstance(pickle_protocol, int) or not 2 <= pickle_protocol <= 5:
        raise ValueError(f"save: pickle_protocol must be 2, 3, 4 or 5, got {pickle_protocol!r}")
    write = _zip.write if _use_new_zipfile_serialization else _legacy.write
    with replacing(f) if isinstance(f, (str, os.PathLike)) else nullcontext(f) as file:
        write(obj, file, pickle_protocol)


def load(
    f: Where,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    encoding: str = "utf-8",
) -> Any:
    """Reads what `save` wrote, in Sampan or in PyTorch, or a safetensors file.

    With any `weights_only` it takes only tensors, NumPy's arrays and plain data. With any `mmap`
    the tensors are read at once. `encoding` is that of the text in a file from Python 2.
    """
    _check("load", f, "seek", pickle_module)
    name = os.fspath(f) if isinstance(f, (str, os.PathLike)) else ""
    try:
        with open(f, "rb") if isinstance(f, (str, os.PathLike)) else nullcontext(f) as file:
            return _read(file, map_location, encoding)
    except ValueError as error:
        reason = str(error).removeprefix("deserialize: ")
        kind = pickle.UnpicklingError if isinstance(error, Refusal) else RuntimeError
        raise kind(": ".join(filter(None, ("load", name, reason)))) from None


def _check(op: str, f: object, method: str, pickle_module: object) -> None:
    if not isinstance(f, (str, os.PathLike)) and (not hasattr(f, method) or hasattr(f, "encoding")):
        raise TypeError(f"{op}: f must be a path or a binary file, got {type(f).__name__}")
    if pickle_module not in (None, pickle):
        raise NotImplementedError(f"{op}: a file holds only plain data, so leave pickle_module out")


def _read(file: IO[bytes], map_location: Any, encoding: str) -> Any:
    start = file.tell()
    head = file.read(_TAR_MAGIC.stop)
    file.seek(start)
    if not head:
        raise EOFError("load: the file is empty" if start == 0 else "load: the file is at its end")
    if head.startswith(b"PK\3\4"):
        return restored(_zip.read(file, encoding), map_location)
    if _legacy.starts(head):
        described, end = _legacy.read(file, encoding), file.tell()
        loaded = restored(described, map_location)
        file.seek(end)  # Where another object may follow.
        return loaded
    found = file_format(from_bytes(head))
    if found == "safetensors":
        with making_on("cpu"):
            state = safetensors.read(file, as_numpy=False)
        return {key: wrap(placed(x, "cpu", map_location)) for key, x in state.items()}
    if head[_TAR_MAGIC] == b"ustar":
        found = "a tar archive. If PyTorch 0.1 wrote it, load it in PyTorch and save it again"
    elif found == "a pickle":
        found = "a plain pickle. If paddle.save wrote it, use paddle.load"
    it_is = f"it is {found}" if found else f"it starts with {head[:16]!r}"
    raise ValueError(f"the file is not one that torch.save writes; {it_is}")
