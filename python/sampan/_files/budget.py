"""Limits the work of reading a pickle to a multiple of its size.

A pickle names an earlier object in two bytes. So a small one can ask for a large object to be
copied or hashed many times, and a tuple of shared tuples takes exponential time to hash.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from sampan._files.arrays import Refusal
from sampan._files.stream import Stream

#: Costs are in bytes, where an item of a container counts as a pointer.
_POINTER = 8
_PER_FILE_BYTE, _LEAST = 16, 1 << 22
#: Python hashes nested tuples by recursion in C, which nothing stops from overflowing the stack.
_MAX_KEY_DEPTH = 100


class Budget:
    def __init__(self, file_size: int) -> None:
        self._left = _LEAST + _PER_FILE_BYTE * file_size
        self._collisions = Counter[tuple[int, int]]()

    def _spend(self, cost: int) -> None:
        self._left -= cost
        if self._left < 0:
            raise Refusal("the file asks for far more time or memory than its size accounts for")

    def copy(self, values: Iterable[Any]) -> None:
        """Pays for a shallow copy of each value."""
        for value in values:
            if isinstance(value, (tuple, list, set, frozenset, dict)):
                self._spend(_POINTER * len(value))
            self._spend(_POINTER + _length(value))

    def insert(self, keys: Iterable[Any], table: int) -> None:
        """Pays for putting keys into the dict or set that `table` numbers."""
        for key in keys:
            cost = self._hash(key, _MAX_KEY_DEPTH)
            # A file can choose the hash of anything but text, and make all of them equal.
            if not isinstance(key, (str, bytes)) and not (type(key) is int and abs(key) < 2**31):
                slot = table, hash(key)
                self._spend(cost * self._collisions[slot])
                self._collisions[slot] += 1

    def _hash(self, key: Any, depth: int) -> int:
        if depth == 0:
            raise Refusal(f"the file has a key that nests more than {_MAX_KEY_DEPTH} deep")
        self._spend(cost := _POINTER + _length(key) // _POINTER)
        parts = (key.start, key.stop, key.step) if isinstance(key, slice) else key
        if isinstance(parts, (tuple, frozenset)):
            cost += sum(self._hash(part, depth - 1) for part in parts)
        return cost


def _length(value: object) -> int:
    if isinstance(value, (str, bytes, bytearray)):
        return len(value)
    if isinstance(value, Stream):
        return value.size
    return value.bit_length() // 8 if isinstance(value, int) else 0
