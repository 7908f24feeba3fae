"""Frames of a signal, and the short-time Fourier transform."""

from sampan._generated.signal import *  # noqa: F403
