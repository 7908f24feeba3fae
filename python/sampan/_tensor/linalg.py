"""The Python forms of factorings whose results depend on an argument."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sampan._bridge.calling import paddle_style
from sampan._generated import ops

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor


@paddle_style()
def qr(x: Tensor, mode: str = "reduced") -> Tensor | tuple[Tensor, Tensor]:
    """Q and R, whose product is `x`. Q is square in `mode` "complete", and left out in "r"."""
    q, r = ops.qr(x, mode)
    return r if mode == "r" else (q, r)


@paddle_style()
def lu(x: Tensor, pivot: bool = True, get_infos: bool = False) -> tuple[Tensor, ...]:
    """L and U in one matrix, the pivots, and with `get_infos` the first zero on U's diagonal."""
    return ops.lu(x, pivot)[: 3 if get_infos else 2]


class Linalg:
    """The same functions, as methods of `Tensor`."""

    lu = lu
    qr = qr
