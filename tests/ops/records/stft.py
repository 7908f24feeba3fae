import numpy as np
import paddle
from spec import INEXACT, Case, Record, X, positive


def odd_istft(x, n_fft, hop_length, center):
    """Paddle cannot invert frames of an odd length. These do not overlap."""
    return np.fft.irfft(x.numpy(), n_fft, axis=0).T.ravel()


def padded_istft(x, n_fft, hop_length, length):
    """Paddle gives less than `length` where the frames end before it."""
    short = paddle.signal.istft(x, n_fft, hop_length, length=length)
    return paddle.nn.functional.pad(short, [0, length - len(short)])


def spectrogram(x, window, n_fft, hop_length=None, power=1.0):
    return paddle.signal.stft(x, n_fft, hop_length, len(window), window).abs() ** power


WINDOW = X(4, low=1, high=5, dtype="float64")

RECORDS = [
    Record("frame", [Case(X(8), 4, 2), Case(X(2, 7), 3, 3), Case(X(7, 2), 3, 2, 0)], INEXACT),
    Record("overlap_add", [Case(X(4, 3), 2), Case(X(2, 3, 2), 3), Case(X(3, 3, 2), 1, 0)], INEXACT),
    Record(
        "stft",
        [
            Case(X(12), 8),
            Case(X(2, 9), 6, 3, 3, positive(3), normalized=True),
            Case(X(2, 9), 5, 2, center=False, onesided=False),
            Case(X(8), 4, 2, pad_mode="constant"),
            Case(X(8), 4, 2).where(dtypes=("complex128",)),
        ],
    ),
    Record(
        "spectrogram",
        [Case(X(2, 9), positive(4), 4, 3), Case(X(10), positive(5), 8, power=2.0)],
        reference=spectrogram,
    ),
    Record(
        "istft",
        [
            Case(X(5, 4), 8).where(dtypes=("complex64", "complex128")),
            Case(X(2, 4, 3), 6, 2, 4, WINDOW, normalized=True),
            Case(X(3, 4), 4, 2, center=False, length=7),
            Case(X(4, 3), 4, 2, onesided=False),
            Case(X(4, 3), 4, 2, onesided=False, return_complex=True),
            Case(X(3, 2), 5, 5, center=False).where(reference=odd_istft, grad="differences"),
            Case(X(3, 2), 4, 2, length=7).where(reference=padded_istft),
        ],
        ("complex128",),
    ),
]
