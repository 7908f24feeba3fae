"""Reads and writes WAV files of 16-bit PCM, through Python's `wave`."""

from __future__ import annotations

import os
import wave
from dataclasses import dataclass
from typing import IO

from sampan._bridge.place import moved
from sampan._bridge.wire import from_bytes
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.base import to_bytes

__all__ = ["get_current_backend", "list_available_backends", "set_backend"]

_File = str | os.PathLike[str] | IO[bytes]
_BACKEND = "wave_backend"
_FULL_SCALE = 2**15


@dataclass
class AudioInfo:
    sample_rate: int
    num_samples: int
    num_channels: int
    bits_per_sample: int
    encoding: str


def list_available_backends() -> list[str]:
    return [_BACKEND]


def get_current_backend() -> str:
    return _BACKEND


def set_backend(backend_name: str) -> None:
    if backend_name != _BACKEND:
        raise NotImplementedError(f'set_backend: there is only "{_BACKEND}", got {backend_name!r}')


def _for_wave(file: _File) -> str | IO[bytes]:
    return os.fspath(file) if isinstance(file, os.PathLike) else file


def _reader(file: _File) -> wave.Wave_read:
    try:
        return wave.open(_for_wave(file), "rb")
    except (wave.Error, EOFError) as error:
        reason = str(error) or "it ends too early"
        raise NotImplementedError(f"{file} is not a WAV file of PCM samples: {reason}") from None


def info(filepath: _File) -> AudioInfo:
    """What the header of a WAV file says."""
    with _reader(filepath) as file:
        channels, width, rate, frames, *_ = file.getparams()
    return AudioInfo(rate, frames, channels, 8 * width, "PCM_U" if width == 1 else "PCM_S")


def load(
    filepath: _File,
    frame_offset: int = 0,
    num_frames: int = -1,
    normalize: bool = True,
    channels_first: bool = True,
) -> tuple[Tensor, int]:
    """The float32 samples, in [-1, 1) with `normalize`, and their rate. -1 reads to the end."""
    if frame_offset < 0 or num_frames < -1:
        raise ValueError(f"load: cannot read {num_frames} frames from frame {frame_offset}")
    with _reader(filepath) as file:
        channels, width, rate, frames, *_ = file.getparams()
        if width != 2:
            raise NotImplementedError(f"load: samples must have 16 bits, got {8 * width}")
        file.setpos(min(frame_offset, frames))
        data = file.readframes(frames if num_frames == -1 else num_frames)
    frames = len(data) // (width * channels)
    whole = from_bytes(data[: frames * width * channels], "int16", [frames, channels])
    samples = moved(whole).astype("float32") / (_FULL_SCALE if normalize else 1)
    return samples.T.contiguous() if channels_first else samples, rate


def save(
    filepath: _File,
    src: Tensor,
    sample_rate: int,
    channels_first: bool = True,
    encoding: str | None = None,
    bits_per_sample: int | None = 16,
) -> None:
    """Writes int16 samples as they are, and floats clipped to [-1, 1)."""
    if src.ndim != 2:
        raise AssertionError(
            f"save: src must have an axis of channels and of time, got {src.shape}"
        )
    if encoding not in (None, "PCM_S", "PCM_16") or bits_per_sample not in (None, 16):
        raise ValueError(f"save: only 16-bit PCM is written, got {encoding} of {bits_per_sample}")
    if src.is_floating_point():
        scaled = src.astype("float32") * _FULL_SCALE
        src = ops.clip(scaled, -_FULL_SCALE, _FULL_SCALE - 1).astype("int16")
    elif src.dtype != src.dtype.int16:
        raise TypeError(f"save: src must hold floats or int16, got {src.dtype}")
    frames = src.T if channels_first else src
    if sample_rate <= 0 or not 0 < frames.shape[1] < 2**15:
        raise ValueError(f"save: cannot write {frames.shape[1]} channels at {sample_rate} Hz")
    with wave.open(_for_wave(filepath), "wb") as file:
        file.setparams((frames.shape[1], 2, sample_rate, frames.shape[0], "NONE", ""))
        file.writeframes(to_bytes(frames))
