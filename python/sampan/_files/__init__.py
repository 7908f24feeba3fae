"""`paddle.save` and `paddle.load`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any, TypeAlias

from sampan._bridge.wire import from_bytes
from sampan._files import checkpoint, safetensors
from sampan._files.atomic import replacing
from sampan._files.pickling import Pickler
from sampan._files.unpickling import read_pickle
from sampan._generated.ops import file_format
from sampan._modules.missing import no_export, out_of_scope

Where: TypeAlias = str | os.PathLike[str] | IO[bytes]

_SAVE_OPTIONS = ("safetensors", "metadata", "pickle_protocol", "use_binary_format")
_LOAD_OPTIONS = ("return_numpy", "keep_name_table", "safetensors")


def save(obj: object, path: Where, protocol: int = 4, **configs: Any) -> None:
    """Writes a tensor, a state dict, or any nesting of them with plain data."""
    _check("save", path, configs, _SAVE_OPTIONS)
    if configs.get("use_binary_format"):
        raise out_of_scope("save", "the binary format of static graphs", "Leave the option out.")
    protocol = configs.get("pickle_protocol") or protocol
    if not isinstance(protocol, int) or not 2 <= protocol <= 5:
        raise ValueError(f"save: protocol must be 2, 3, 4 or 5, got {protocol!r}")
    is_safetensors = configs.get("safetensors", _has_safetensors_suffix(path))
    if configs.get("metadata") is not None and not is_safetensors:
        raise ValueError("save: only safetensors has metadata; in a pickle, put it in the dict")
    with replacing(path) if isinstance(path, (str, os.PathLike)) else nullcontext(path) as file:
        if is_safetensors:
            safetensors.write(obj, configs.get("metadata"), file)
        else:
            Pickler(file, protocol).dump(checkpoint.pack(obj, protocol))


def load(path: Where, **configs: Any) -> Any:
    """Reads what `save` wrote, in Sampan or in Paddle. It runs no code from the file."""
    if configs.pop("model_filename", None) or configs.pop("params_filename", None):
        raise no_export("load")
    _check("load", path, configs, _LOAD_OPTIONS)
    as_numpy = bool(configs.get("return_numpy"))
    with _reading(path) as file:
        start = file.tell()
        head = file.read(64)
        file.seek(start)
        found = file_format(from_bytes(head))
        if not head:
            raise ValueError("the file is empty" if start == 0 else "the file is at its end")
        if found == "a pickle" and not configs.get("safetensors"):
            keep_names = bool(configs.get("keep_name_table"))
            packed, end = read_pickle(file), file.tell()
            loaded = checkpoint.unpack(packed, as_numpy, keep_names)
            file.seek(end)  # Where another object may follow.
            return loaded
        if found == "safetensors" or configs.get("safetensors", _has_safetensors_suffix(path)):
            return safetensors.read(file, as_numpy)
        if head == b"\x80":
            raise ValueError("the file is truncated: it has only 1 byte")
        it_is = f"it is {found}" if found else f"it starts with {head[:16]!r}"
        raise ValueError(f"the file is neither Paddle's nor in the safetensors format; {it_is}")


def _check(op: str, path: object, configs: dict[str, Any], known: tuple[str, ...]) -> None:
    if not isinstance(path, (str, os.PathLike)) and not hasattr(path, "seek"):
        raise ValueError(f"{op}: give a path or a binary file, got {type(path).__name__}")
    for key in configs.keys() - known:
        raise ValueError(f"{op}: there is no option {key}; it takes {', '.join(known)}")


def _has_safetensors_suffix(path: Where) -> bool:
    return isinstance(path, (str, os.PathLike)) and os.fspath(path).endswith(".safetensors")


@contextmanager
def _reading(path: Where) -> Iterator[IO[bytes]]:
    """Opens a path, and puts its name before the reason for any refusal."""
    name = os.fspath(path) if isinstance(path, (str, os.PathLike)) else None
    if name is not None and not os.path.isfile(name):
        raise _absence(name)
    try:
        with nullcontext(path) if name is None else open(name, "rb") as file:
            yield file  # type: ignore[misc]
    except ValueError as error:
        reason = str(error).removeprefix("deserialize: ")
        raise ValueError(": ".join(filter(None, ("load", name, reason)))) from None


def _absence(name: str) -> Exception:
    if os.path.isdir(name):
        return ValueError(f"load: {name} is a folder; give the name of a file in it")
    if os.path.isfile(f"{name}.pdparams"):
        return ValueError(f"load: there is no file {name}; give the whole name, {name}.pdparams")
    if os.path.isfile(f"{name}.pdiparams"):
        return no_export("load")
    return ValueError(f"load: there is no file {name}")
