"""Elements on their way between a file and a tensor, of which only a piece is ever in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from sampan._bridge.dtype import DType
from sampan._bridge.transport import transport
from sampan._bridge.wire import from_bytes
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.base import to_bytes

_PIECE = 1 << 20


@dataclass(eq=False)
class Stream:
    size: int
    #: Each call starts again from the first byte.
    pieces: Callable[[], Iterable[bytes | bytearray]]

    @staticmethod
    def of_bytes(data: bytes | bytearray) -> Stream:
        return Stream(len(data), lambda: [data])

    @staticmethod
    def of_tensor(x: Tensor) -> Stream:
        return Stream(x.size * x.itemsize, lambda: map(to_bytes, ops.pieces_of(x)))

    @staticmethod
    def of_array(array: Any) -> Stream:
        def pieces() -> Iterator[bytes]:
            flat, step = array.__array__().reshape(-1), _PIECE // array.itemsize + 1
            return (flat[at : at + step].tobytes() for at in range(0, flat.size, step))

        return Stream(array.nbytes, pieces)

    @staticmethod
    def of_file(file: IO[bytes], start: int, size: int) -> Stream:
        """The file is read and not mapped, since a mapped one that changes would change tensors."""

        def pieces() -> Iterator[bytes]:
            done = 0
            while done < size:
                file.seek(start + done)
                if not (piece := file.read(min(size - done, _PIECE))):
                    raise ValueError("the file is truncated: it shrank while it was read")
                done += len(piece)
                yield piece

        return Stream(size, pieces)

    @staticmethod
    def joined(streams: Sequence[Stream]) -> Stream:
        size = sum(stream.size for stream in streams)
        return Stream(size, lambda: (piece for stream in streams for piece in stream.pieces()))

    def part(self, start: int, stop: int) -> Stream:
        def pieces() -> Iterator[bytes | bytearray]:
            for at, piece in self._placed():
                if start < at + len(piece) and at < stop:
                    yield piece[max(start - at, 0) : stop - at]

        return Stream(min(stop, self.size) - start, pieces)

    def _placed(self) -> Iterator[tuple[int, bytes | bytearray]]:
        at = 0
        for piece in self.pieces():
            yield at, piece
            at += len(piece)
        if at != self.size:
            raise ValueError("the file changed while it was read")

    def to_bytes(self) -> bytearray:
        whole = bytearray(self.size)
        for at, piece in self._placed():
            whole[at : at + len(piece)] = piece
        return whole

    def to_tensor(self, dtype: DType = DType.uint8, shape: Sequence[int] | None = None) -> Tensor:
        """A tensor on the CPU."""
        if self.size <= _PIECE:
            return from_bytes(self.to_bytes(), dtype, shape)
        tensor = ops.uninitialized([self.size] if shape is None else shape, dtype)
        flat = ops.view_dtype(ops.flatten(tensor), DType.uint8)
        for at, piece in self._placed():
            part = ops.narrow(flat, 0, at, len(piece))
            transport.write(part._handle, memoryview(piece))
        return tensor
