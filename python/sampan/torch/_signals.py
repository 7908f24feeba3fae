"""The short-time Fourier transform and its inverse."""

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import offer


@offer("stft")
def _stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
) -> Tensor:
    is_complex = input.is_complex() or (window is not None and window.is_complex())
    if return_complex is None and not is_complex:
        raise RuntimeError("stft: a real signal needs return_complex; pass return_complex=True")
    frames = (n_fft, hop_length, win_length, window)
    spectrum = ops.stft(input, *frames, center, pad_mode, normalized, onesided)
    return ops.as_real(spectrum) if return_complex is False else spectrum


@offer("istft")
def _istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    is_onesided = input.shape[-2] != n_fft if onesided is None else onesided
    frames = (n_fft, hop_length, win_length, window)
    return ops.istft(input, *frames, center, normalized, is_onesided, length, return_complex)
