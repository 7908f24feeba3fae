"""PyTorch's format before 1.6: five pickles, and then each storage after its number of elements."""

import io
from typing import IO, Any

from sampan._files.pickling import Pickler
from sampan._files.stream import Stream
from sampan._files.unpickling import read_pickle
from sampan.torch.serialization._pickling import TensorPickler
from sampan.torch.serialization._unpickling import TensorUnpickler

_MAGIC, _VERSION = 0x1950A86A20F9469CFC6C, 1001
_MACHINE = {
    "protocol_version": _VERSION,
    "little_endian": True,
    "type_sizes": {"short": 2, "int": 4, "long": 4},
}
_COUNT_BYTES = 8


def starts(head: bytes) -> bool:
    return head.startswith(b"\x80") and _MAGIC.to_bytes(10, "little") in head[:32]


def write(obj: object, file: IO[bytes], protocol: int) -> None:
    for header in (_MAGIC, _VERSION, _MACHINE):
        Pickler(file, protocol).dump(header)
    pickler = TensorPickler(file, protocol, is_legacy=True)
    pickler.dump(obj)
    storages = pickler.storages.values()
    Pickler(file, protocol).dump([storage.key for storage in storages])
    for storage in storages:
        assert storage.data is not None
        file.write(storage.count.to_bytes(_COUNT_BYTES, "little"))
        for piece in storage.data.pieces():
            file.write(piece)


def read(file: IO[bytes], encoding: str) -> Any:
    """The object, in which each tensor is a `View`. The file must stay open for their data."""
    _, version, _ = (read_pickle(file) for _ in range(3))
    if type(version) is not int or version != _VERSION:
        raise ValueError(f"the file is damaged: its version is not {_VERSION}")
    unpickler = TensorUnpickler(file, encoding)
    described, keys = unpickler.load(), read_pickle(file)
    storages = unpickler.storages
    is_list_of_keys = type(keys) is list and all(type(key) is str for key in keys)
    if not is_list_of_keys or sorted(keys) != sorted(storages):
        raise ValueError("the file is damaged: its list of storages is not that of its tensors")
    at, end = file.tell(), file.seek(0, io.SEEK_END)
    for storage in map(storages.__getitem__, keys):
        if at + _COUNT_BYTES + storage.size > end:
            raise ValueError("the file is truncated: it ends in the middle of its data")
        file.seek(at)
        if int.from_bytes(file.read(_COUNT_BYTES), "little") != storage.count:
            raise ValueError(f"the file is damaged: the storage {storage.key} has two sizes")
        storage.data = Stream.of_file(file, at + _COUNT_BYTES, storage.size)
        at += _COUNT_BYTES + storage.size
    file.seek(at)
    return described
