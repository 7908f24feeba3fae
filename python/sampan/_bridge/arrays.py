"""Tells NumPy's objects without importing NumPy, which Pyodide would have to download."""

import sys


def is_numpy(value: object) -> bool:
    """Whether it is one of NumPy's arrays or scalars."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def is_array(value: object) -> bool:
    """The same, for arrays alone."""
    return is_numpy(value) and isinstance(value, sys.modules["numpy"].ndarray)
