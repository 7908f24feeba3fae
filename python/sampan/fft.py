"""Discrete Fourier transforms."""

from sampan._generated.fft import *  # noqa: F403
