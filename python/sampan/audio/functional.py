"""Windows, the mel scale and decibels."""

from collections.abc import Callable
from typing import TypeVar

from sampan._generated import audio_functional as _generated
from sampan._generated import ops
from sampan._generated.audio_functional import *  # noqa: F403
from sampan._tensor import Tensor

__all__ = [*_generated.__all__, "hz_to_mel", "mel_to_hz"]

_Pitch = TypeVar("_Pitch", Tensor, float)


def _converted(op: Callable[[Tensor, bool], Tensor], pitch: _Pitch, htk: bool) -> _Pitch:
    if isinstance(pitch, Tensor):
        return op(pitch, htk)
    return float(op(ops.full([], pitch, "float64"), htk))


def hz_to_mel(freq: _Pitch, htk: bool = False) -> _Pitch:
    """Frequencies on the mel scale: Slaney's, or that of HTK. A number gives a number."""
    return _converted(ops.hz_to_mel, freq, htk)


def mel_to_hz(mel: _Pitch, htk: bool = False) -> _Pitch:
    """The inverse of `hz_to_mel`."""
    return _converted(ops.mel_to_hz, mel, htk)
