"""PyTorch's dtypes, shapes and devices."""

import math
from typing import Any

from sampan._bridge.dtype import C_NAMES, DType
from sampan._bridge.place import Device
from sampan._modules.namespace import PublicType


class dtype(str, metaclass=PublicType):
    """The type of a tensor's elements. It is the core's name for it, printed PyTorch's way."""

    @property
    def is_floating_point(self) -> bool:
        return "float" in self

    @property
    def is_complex(self) -> bool:
        return "complex" in self

    def __repr__(self) -> str:
        return "torch." + self

    __str__ = __repr__


_BY_DTYPE = {member: dtype(member.value) for member in DType}
#: Every name of a dtype, which is also the name of the method that casts to it.
DTYPES = {name: _BY_DTYPE[member] for name, member in (DType.__members__ | C_NAMES).items()}


class Size(tuple[int, ...], metaclass=PublicType):
    """A shape."""

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return Size(found) if isinstance(key, slice) else found

    def __add__(self, other: Any) -> "Size":
        return Size((*self, *other))

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"


class device(Device, metaclass=PublicType):
    """A device by its name."""

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type={self.type!r}{index})"
