"""Discrete Fourier transforms."""

from typing import Any

from sampan import Tensor
from sampan._bridge.place import making_on
from sampan._generated import ops
from sampan.torch._creation import set_requires_grad
from sampan.torch._forms import Body, lift_all
from sampan.torch._promotion import as_inexact


def _along_one(op: Body) -> Body:
    return lambda input, n=None, dim=-1, norm=None: op(
        as_inexact(input), n, dim, norm or "backward"
    )


def _along_several(op: Body, default_dim: Any) -> Body:
    def transform(input: Tensor, s: Any = None, dim: Any = default_dim, norm: Any = None) -> Any:
        axes = [dim] if isinstance(dim, int) else dim
        lengths = [s] if isinstance(s, int) else s
        if lengths is not None and -1 in lengths:
            # A length of -1 stands for the one that the axis gets when none is given.
            chosen = range(-len(lengths), 0) if axes is None else axes
            usual = [input.shape[axis] for axis in chosen]
            if op.__name__.startswith(("irfft", "hfft")):
                usual[-1] = 2 * (usual[-1] - 1)
            lengths = [old if n == -1 else n for n, old in zip(lengths, usual, strict=True)]
        return op(as_inexact(input), lengths, axes, norm or "backward")

    return transform


def _frequencies(op: Body) -> Body:
    def frequencies(
        n: int,
        d: float = 1.0,
        *,
        dtype: Any = None,
        device: Any = None,
        requires_grad: bool = False,
    ) -> Tensor:
        with making_on(device):
            return set_requires_grad(op(n, d, dtype), requires_grad)

    return frequencies


_table: dict[str, Body] = {
    "fftshift": lambda input, dim=None: ops.fftshift(input, dim),
    "ifftshift": lambda input, dim=None: ops.ifftshift(input, dim),
    "fftfreq": _frequencies(ops.fftfreq),
    "rfftfreq": _frequencies(ops.rfftfreq),
}
for _name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    _table[_name] = _along_one(getattr(ops, _name))
    _table[f"{_name}2"] = _along_several(getattr(ops, f"{_name}n"), (-2, -1))
    _table[f"{_name}n"] = _along_several(getattr(ops, f"{_name}n"), None)

globals().update(lift_all("fft_", _table))
__all__ = sorted(_table)
