"""The methods that give a tensor in another dtype or place."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sampan._dtype import C_NAMES, DType
from sampan._generated import ops
from sampan._limits import as_dtype
from sampan._place import check_place, is_place
from sampan._protocols import AnyTensor

if TYPE_CHECKING:
    from sampan._tensor import Tensor
    from sampan._typing import DTypeLike


class Casts:
    def to(
        self: Any,
        *targets: Any,
        device: object = None,
        dtype: DTypeLike | None = None,
        other: Tensor | None = None,
        blocking: bool = True,
        non_blocking: bool = False,
        copy: bool = False,
    ) -> Any:
        """This tensor in a dtype, on a device, or like another tensor. It is ready on return."""
        if not targets and device is None and dtype is None and other is None:
            raise TypeError("to: give a device, a dtype or another tensor")
        check_place(device)
        for target in (other, *targets):
            if isinstance(target, AnyTensor):
                dtype = ops.element_type(target)
            elif is_place(target):
                check_place(target)
            elif target is not None and not isinstance(target, bool):
                dtype = _dtype_if_no_device(target)
        wanted, kept = as_dtype(dtype or self.dtype), ops.element_type(self)
        return self if wanted is kept and not copy else ops.cast(self, wanted)

    def type_as(self: Any, other: Tensor) -> Tensor:
        return ops.astype(self, other.dtype)

    def cpu(self: Any) -> Any:
        return self

    def cuda(self: Any, device_id: int | None = None, blocking: bool = True) -> Any:
        return self.to(f"gpu:{device_id or 0}")

    def pin_memory(self: Any, blocking: bool = True) -> Any:
        return self.to("gpu_pinned")


def _dtype_if_no_device(target: Any) -> DType:
    try:
        return as_dtype(target)
    except TypeError:
        raise ValueError(f"to: {target!r} is neither a device nor a dtype") from None


def _cast_to(dtype: DType) -> Callable[[Any], Tensor]:
    return lambda self: ops.astype(self, dtype)


for _name, _dtype in (DType.__members__ | C_NAMES).items():
    setattr(Casts, _name, _cast_to(_dtype))
