"""Descriptions of seeded tensors, which are made only when a row needs them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from library import numbers


@dataclass(frozen=True)
class Operand:
    shape: tuple[int, ...]
    #: Turns float32 numbers in [-1, 1) into the operand's.
    transform: Callable[[Any], Any] = np.asarray
    dtype: str = "float32"
    #: Whether a row with a gradient differentiates by it.
    varies: bool = False

    def to(self, dtype: str) -> "Operand":
        return replace(self, dtype=dtype)

    def __str__(self) -> str:
        dtype = "" if self.dtype == "float32" else self.dtype
        return f"{dtype}[{','.join(map(str, self.shape))}]"


@lru_cache(maxsize=16)
def values(operand: Operand, seed: int) -> Any:
    return np.ascontiguousarray(operand.transform(numbers(operand.shape, seed)), operand.dtype)


def floats(*shape: int, low: float = -3, high: float = 3) -> Operand:
    return Operand(shape, lambda x: low + (x + 1) * ((high - low) / 2), varies=True)


def integers(*shape: int, low: int = 0, high: int = 1000) -> Operand:
    return Operand(shape, lambda x: low + np.floor((x + 1.0) / 2 * (high - low)), "int64")


def booleans(*shape: int) -> Operand:
    return Operand(shape, lambda x: x > 0, "bool")


def signs(*shape: int) -> Operand:
    return Operand(shape, lambda x: np.where(x > 0, 1, -1))


def constant(*shape: int, value: float, dtype: str = "float32") -> Operand:
    return Operand(shape, lambda x: np.full(shape, value), dtype)


def complexes(*shape: int) -> Operand:
    return Operand(shape, lambda x: x + 1j * np.flip(x), "complex64")


def distinct(*shape: int) -> Operand:
    """Floats without ties, whose order a library may choose."""
    return Operand(shape, lambda x: x.argsort(None).reshape(shape) / x.size, varies=True)


def permutations(*shape: int) -> Operand:
    return Operand(shape, lambda x: x.argsort(-1), "int64")


def ascending(length: int) -> Operand:
    return Operand((length,), lambda x: 3 * np.sort(x))


def invertible(n: int) -> Operand:
    """Well conditioned, with a determinant that float32 holds, and in need of pivoting."""
    return Operand((n, n), lambda x: np.roll(np.eye(n) + x / (2 * math.sqrt(n)), 1, 0))


def positive_definite(n: int) -> Operand:
    return Operand((n, n), lambda x: np.eye(n) + (x + x.T) / (4 * math.sqrt(n)))


def lower_triangular(n: int) -> Operand:
    return Operand((n, n), lambda x: np.eye(n) + np.tril(x) / (2 * math.sqrt(n)))
