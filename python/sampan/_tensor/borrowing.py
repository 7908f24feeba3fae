"""Tensors over memory that another library owns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from sampan._bridge.dtype import BY_CODE, DType
from sampan._bridge.transport import transport
from sampan._bridge.wire import adopt
from sampan._generated import ops

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor


def laid_over(
    stretch: Callable[[int, int], Tensor],
    shape: Sequence[int],
    strides: Sequence[int],
    dtype: DType,
) -> Tensor:
    """A tensor whose `strides`, in elements, lead through the memory that `stretch` gives.

    `stretch(start, length)` is a 1-D tensor of `dtype` that starts so many elements from the first.
    """
    if 0 in shape:
        return ops.uninitialized(shape, dtype)
    reaches = [stride * (size - 1) for size, stride in zip(shape, strides, strict=True)]
    start = sum(reach for reach in reaches if reach < 0)
    flat = stretch(start, sum(map(abs, reaches)) + 1)
    return ops.detach(ops.as_strided(flat, shape, strides, -start * flat.itemsize))


def borrow(
    address: int,
    shape: Sequence[int],
    strides: Sequence[int],
    dtype: DType,
    read_only: bool,
    owner: object,
) -> Tensor:
    """A tensor whose first element is at `address`. It keeps `owner` alive. Native Python only."""

    def over(dtype: DType) -> Tensor:
        def stretch(start: int, length: int) -> Any:
            code = BY_CODE.index(dtype)
            return adopt(transport.borrow(address, start, length, code, read_only, owner))

        return laid_over(stretch, shape, strides, dtype)

    if dtype is DType.bool and 0 not in shape:
        check_bools(int(ops.max(over(DType.uint8))))
    return over(dtype)


def check_bools(largest_byte: int) -> None:
    """Kernels rely on each bool being the byte 0 or 1. Pillow, for one, stores true as 255."""
    if largest_byte > 1:
        raise ValueError(
            f"bools stored as the byte {largest_byte} cannot be shared; to_tensor copies them"
        )
