"""The seed of the random numbers."""

from sampan._functions.random import Generator


def initial_seed() -> int:
    """The seed from which the default device's random numbers last started."""
    return Generator().initial_seed()
