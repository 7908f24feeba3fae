"""Linear algebra."""

from __future__ import annotations

from sampan._calling import paddle_style as _paddle_style
from sampan._generated import ops as _ops
from sampan._generated.linalg import *  # noqa: F403
from sampan._tensor import Tensor as _Tensor


@_paddle_style()  # type: ignore[no-redef]
def qr(x: _Tensor, mode: str = "reduced") -> _Tensor | tuple[_Tensor, _Tensor]:
    """Q and R, whose product is `x`. Q is square in `mode` "complete", and left out in "r"."""
    q, r = _ops.qr(x, mode)
    return r if mode == "r" else (q, r)


@_paddle_style()  # type: ignore[no-redef]
def lu(x: _Tensor, pivot: bool = True, get_infos: bool = False) -> tuple[_Tensor, ...]:
    """L and U in one matrix, the pivots, and with `get_infos` the first zero on U's diagonal."""
    return _ops.lu(x, pivot)[: 3 if get_infos else 2]


for _method in (qr, lu):
    setattr(_Tensor, _method.__name__, _method)
