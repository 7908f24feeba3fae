"""Poolings. Each layer takes the arguments of its function."""

from typing import Any, ClassVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import Pool
from sampan.nn.layer._generated import pooling as generated
from sampan.nn.layer._generated.pooling import *  # noqa: F403

#: Paddle also has these with a small d, as in `AdaptiveAvgPool2d`.
_SYNONYMS = {
    f"{name[:-1]}d": getattr(generated, name)
    for name in generated.__all__
    if name.startswith(("Adaptive", "LP"))
}
globals().update(_SYNONYMS)
__all__ = [*generated.__all__, *_SYNONYMS]


class _TakesOutputSize(Pool):
    _op: ClassVar[Any]

    def forward(self, x: Tensor, indices: Tensor, output_size: Any = None) -> Any:
        chosen = {"output_size": output_size} if output_size else {}
        return self._op(x, indices, **self._settings() | chosen)


class MaxUnPool1D(_TakesOutputSize, generated.MaxUnPool1D):  # type: ignore[no-redef]
    _op = staticmethod(ops.max_unpool1d)


class MaxUnPool2D(_TakesOutputSize, generated.MaxUnPool2D):  # type: ignore[no-redef]
    _op = staticmethod(ops.max_unpool2d)


class MaxUnPool3D(_TakesOutputSize, generated.MaxUnPool3D):  # type: ignore[no-redef]
    _op = staticmethod(ops.max_unpool3d)
