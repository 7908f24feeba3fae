"""The ranges of dtypes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sampan._generated import ops
from sampan._tensor.data import as_dtype

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

#: The bits of the exponent, and those of the fraction.
_FLOATS = {"float16": (5, 10), "bfloat16": (8, 7), "float32": (8, 23), "float64": (11, 52)}
_PARTS = {"complex64": "float32", "complex128": "float64"}


class finfo:
    """The range and precision of a float dtype, or of the parts of a complex one."""

    def __init__(self, dtype: DTypeLike | None = None, *, type: DTypeLike | None = None) -> None:
        name = as_dtype(dtype or type or ops.get_default_dtype()).value
        self.dtype = _PARTS.get(name, name)
        if self.dtype not in _FLOATS:
            raise ValueError(f"finfo: dtype must be a float or complex one, got {name}")
        exponent, fraction = _FLOATS[self.dtype]
        highest = 2 ** (exponent - 1) - 1
        self.bits = 1 + exponent + fraction
        self.eps = 2.0**-fraction
        self.max = (2 - self.eps) * 2.0**highest
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - highest)
        self.resolution = float(f"1e-{len(str(2**fraction)) - 1}")

    def __repr__(self) -> str:
        names = ("min", "max", "eps", "resolution", "smallest_normal", "tiny", "bits")
        fields = ", ".join(f"{name}={getattr(self, name):g}" for name in names)
        return f"paddle.finfo({fields}, dtype={self.dtype})"


class iinfo:
    """The range of an integer dtype."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = as_dtype(dtype).value
        unsigned, is_integer, bits = self.dtype.partition("int")
        if not is_integer:
            raise ValueError(f"iinfo: dtype must be an integer one, got {self.dtype}")
        self.bits = int(bits)
        self.min = 0 if unsigned else -(1 << (self.bits - 1))
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"paddle.iinfo(min={self.min}, max={self.max}, bits={self.bits}, dtype={self.dtype})"
