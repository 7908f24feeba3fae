"""PyTorch's dtypes, shapes, layouts and devices."""

import math
from string import ascii_lowercase
from typing import Any, cast

from sampan._bridge.dtype import C_NAMES, DType
from sampan._bridge.place import Device
from sampan._functions import limits
from sampan._modules.namespace import PublicType


class _Constant(str, metaclass=PublicType):
    """A name in `torch`."""

    def __repr__(self) -> str:
        return "torch." + self

    __str__ = __repr__


class layout(_Constant):
    """How elements are stored. Sampan has only `strided`."""


class memory_format(_Constant):
    """The order of a tensor's axes in memory."""


class dtype(_Constant):
    """The type of a tensor's elements. It is the core's name for it, printed PyTorch's way."""

    @property
    def is_floating_point(self) -> bool:
        return "float" in self

    @property
    def is_complex(self) -> bool:
        return "complex" in self

    @property
    def is_signed(self) -> bool:
        return self not in ("bool", "uint8")

    @property
    def itemsize(self) -> int:
        return int(self.lstrip(ascii_lowercase) or 8) // 8

    def to_real(self) -> "dtype":
        return DTYPES[f"float{self.itemsize * 4}"] if self.is_complex else self

    def to_complex(self) -> "dtype":
        if self.to_real() not in ("float32", "float64"):
            raise RuntimeError(f"to_complex: Sampan has no complex dtype with parts of {self!r}")
        return DTYPES[f"complex{self.to_real().itemsize * 16}"]

    def __reduce__(self) -> tuple[Any, ...]:
        return _dtype_named, (self[:],)


_BY_DTYPE = {member: dtype(member.value) for member in DType}
#: Every name of a dtype, which is also the name of the method that casts to it.
DTYPES = {name: _BY_DTYPE[member] for name, member in (DType.__members__ | C_NAMES).items()}


def _dtype_named(name: str) -> dtype:
    """A copy of a dtype is the dtype itself, since programs compare them with `is`."""
    return DTYPES[name]


class finfo(limits.finfo, metaclass=PublicType):
    """The range and precision of a float dtype, or of the parts of a complex one."""

    def __init__(self, type: Any = None) -> None:
        chosen = DTYPES["float64"] if type is float else type
        is_inexact = isinstance(chosen, dtype) and (chosen.is_floating_point or chosen.is_complex)
        if chosen is not None and not is_inexact:
            raise TypeError(f"finfo: the dtype must be a float or complex one, got {type!r}")
        super().__init__(chosen)

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        fields = ", ".join(f"{name}={getattr(self, name):g}" for name in names)
        return f"finfo({fields}, dtype={self.dtype})"


class iinfo(limits.iinfo, metaclass=PublicType):
    """The range of an integer dtype."""

    def __init__(self, type: Any) -> None:
        chosen = DTYPES["int64"] if type is int else type
        if not (isinstance(chosen, dtype) and "int" in chosen):
            raise TypeError(f"iinfo: the dtype must be an integer one, got {type!r}")
        super().__init__(chosen)

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"


class Size(tuple[int, ...], metaclass=PublicType):
    """A shape."""

    def numel(self) -> int:
        return math.prod(self)

    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return Size(found) if isinstance(key, slice) else found

    def __add__(self, other: Any) -> "Size":
        return Size((*self, *other))

    def __radd__(self, other: Any) -> Any:
        return Size((*other, *self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: Any) -> "Size":
        return Size(tuple(self) * times)

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"


class device(Device, metaclass=PublicType):
    """A device by its name."""

    def __new__(cls, type: str = "cpu", index: int | None = None) -> "device":
        # Packages compare a tensor's device with this one, on which Sampan makes no tensor.
        made = str.__new__(cls, type) if type == "meta" else super().__new__(cls, type, index)
        return cast(device, made)

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type={self.type!r}{index})"


STRIDED = layout("strided")
_FORMATS = ("contiguous_format", "preserve_format", "channels_last", "channels_last_3d")
#: What `torch` offers of these, beside the dtypes.
NAMES: dict[str, Any] = {
    "strided": STRIDED,
    **{name: memory_format(name) for name in _FORMATS},
    **{cls.__name__: cls for cls in (layout, memory_format, finfo, iinfo)},
}
