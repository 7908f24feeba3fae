"""PyTorch's format since 1.6: a zip archive of one folder, with a pickle and each storage."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sampan._files.arrays import Refusal
from sampan._files.budget import Budget
from sampan._files.stream import Stream
from sampan.torch.serialization._pickling import TensorPickler
from sampan.torch.serialization._unpickling import TensorUnpickler

_PIECE = 1 << 20
#: PyTorch can map a file into memory, and then needs its records to start at multiples of this.
_ALIGNMENT = 64
#: The bytes of a record's header, of the sizes that zip64 adds, and of the start of the padding.
_HEADER, _WIDE_SIZES, _PADDING = 30, 20, 4


def write(obj: object, file: IO[bytes], protocol: int) -> None:
    pickler = TensorPickler(pickled := io.BytesIO(), protocol)
    pickler.dump(obj)
    records = {
        "data.pkl": Stream.of_bytes(pickled.getvalue()),
        "byteorder": Stream.of_bytes(b"little"),
        **{f"data/{s.key}": s.data for s in pickler.storages.values() if s.data},
        "version": Stream.of_bytes(b"3\n"),
    }
    with ZipFile(file, "w") as archive:
        for name, data in records.items():
            info, is_wide = ZipInfo(f"archive/{name}"), data.size > ZIP64_LIMIT
            used = _HEADER + len(info.filename) + _WIDE_SIZES * is_wide + _PADDING
            gap = -(archive.start_dir + used) % _ALIGNMENT
            info.extra = struct.pack("<2sH", b"FB", gap) + bytes(gap)
            with archive.open(info, "w", force_zip64=is_wide) as record:
                record.writelines(data.pieces())


def read(file: IO[bytes], encoding: str) -> Any:
    """The object, in which each tensor is a `View`. The file must stay open for their data."""
    archive = _Archive(file)
    if "constants.pkl" in archive.records:
        raise Refusal("the file is a TorchScript program. Save a state_dict(), or export to ONNX")
    if "data.pkl" not in archive.records:
        raise ValueError("the file is a zip archive, but not one that torch.save writes")
    if "byteorder" in archive.records and archive.record("byteorder").to_bytes() != b"little":
        raise ValueError("the file is big-endian, and Sampan reads only little-endian ones")
    unpickler = TensorUnpickler(io.BytesIO(archive.record("data.pkl").to_bytes()), encoding)
    described = unpickler.load()
    for key, storage in unpickler.storages.items():
        storage.data = archive.record(f"data/{key}")
        if storage.data.size != storage.size:
            has = f"has {storage.data.size} bytes, and should have {storage.size}"
            raise ValueError(f"the file is damaged: the storage {key} {has}")
    return described


@contextmanager
def _failing_as(problem: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error) as e:
        raise ValueError(f"the file is {problem}: {e}") from None


class _Archive:
    def __init__(self, file: IO[bytes]) -> None:
        self._size = file.seek(0, io.SEEK_END)
        # Records may be compressed or overlap, and so claim far more than the file has.
        self._budget = Budget(self._size)
        with _failing_as("truncated, or its list of records is damaged"):
            self._zip = ZipFile(file)
        self.records = {info.filename.partition("/")[2]: info for info in self._zip.infolist()}

    def record(self, name: str) -> Stream:
        info = self.records.get(name)
        if info is None or not 0 <= info.header_offset < self._size:
            raise ValueError(f"the file is damaged: it lacks the record {name}")
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or info.flag_bits & 1:
            raise ValueError(f"the record {name} is encrypted, or compressed other than by deflate")
        if getattr(info, "CRC", None) == 0:
            del info.CRC  # PyTorch can be told to write no checksums. Then none is compared.

        def pieces() -> Iterator[bytes]:
            with _failing_as("damaged"), self._zip.open(info) as record:
                while piece := record.read(_PIECE):
                    yield piece

        stream = Stream(info.file_size, pieces)
        self._budget.copy([stream])
        return stream
