"""How Paddle lays out an optimizer's state.

A piece is under a key such as `linear_0.w_0_moment1_0`: its parameter's name, its own, and a count.
Master weights are in a dict of their own, by their parameters' names. Paddle allows no other entry,
but it saves each tensor's name and ignores it, so a parameter's position and digest travel in that.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor, to_tensor
from sampan.nn._parameter import set_checkpoint_name
from sampan.optimizer._matching import Position, Saved, digest_of
from sampan.utils import unique_name

#: The core's name for the last piece of each parameter's state.
MASTER = "master_weight"
MASTERS = "master_weights"
_NOTE = re.compile(r" \((\d+) of (\d+), (\w+)\)$")

#: The pieces of one parameter's state, by name.
State = dict[str, Tensor]


class Layout:
    """Writes and reads the state dict of one optimizer."""

    def __init__(self, name: str | None, multi_precision: bool) -> None:
        self._infix = f"_{name}" if name else ""
        self.multi_precision = multi_precision
        self._counts: dict[str, str] = {}

    def _numbered(self, stem: str) -> str:
        """As in Paddle, the number counts the optimizers that have kept such a piece."""
        if stem not in self._counts:
            self._counts[stem] = unique_name.generate(stem).rpartition("_")[2]
        return f"{stem}_{self._counts[stem]}"

    def keys(self, parameter: Tensor, state: State, owner: str | None = None) -> dict[str, str]:
        """The key of each piece. They are numbered at the first call."""
        owner = owner or parameter.name
        masters = {}
        if parameter.itemsize == 2:
            masters[MASTER] = self._numbered(f"{owner}_fp32_master")
            if self.multi_precision:
                owner = masters[MASTER]
        pieces = [piece for piece in state if piece != MASTER]
        return {p: self._numbered(f"{owner}{self._infix}_{p}") for p in pieces} | masters

    def write(self, parameters: Sequence[Tensor], states: Mapping[Tensor, State]) -> dict[str, Any]:
        if not states:
            return {}
        rows, masters, owners = [], {}, set()
        for at, p in enumerate(parameters):
            set_checkpoint_name(p, p.name)
            if p not in states:
                continue
            owners.add(owner := f"{p.name}@{at}" if p.name in owners else p.name)
            state, keys = states[p], self.keys(p, states[p], owner)
            if not state[MASTER].size:
                keys.pop(MASTER, None)
            for i, (piece, key) in enumerate(keys.items()):
                # Only on the first, since Paddle makes keys of a master weight's name.
                note = "" if i else f" ({at} of {len(parameters)}, {digest_of(p)})"
                state[piece].name = key + note
            if keys.pop(MASTER, None):
                masters[owner] = state[MASTER]
            rows.append([(key, state[piece]) for piece, key in keys.items()])
        # In Paddle's order: the first piece of each parameter's state, then the second.
        pieces = dict(entry for column in zip_longest(*rows) for entry in column if entry)
        return pieces | ({MASTERS: masters} if masters else {})

    def read(self, state_dict: Mapping[str, Any], pieces: Sequence[str]) -> list[Saved]:
        """A copy of each parameter's state. The first of `pieces` has the parameter's shape."""
        found: dict[tuple[str, int], Saved] = {}
        seen = Counter[tuple[str, str]]()
        for key, owner, piece, value in self._entries(state_dict, pieces):
            # In older files, parameters that share a name differ only in their keys' counts.
            repeat, seen[owner, piece] = seen[owner, piece], seen[owner, piece] + 1
            tensor = to_tensor(value)
            each = found.setdefault((owner, repeat), Saved(re.sub(r"@\d+$", "", owner), key, []))
            if not each.tensors or piece == pieces[0]:
                each.shape = ops.shape_of(tensor)
            each.tensors[piece] = tensor
            if isinstance(value, Tensor) and (note := _NOTE.search(value.name)):
                each.position, each.digest = Position(int(note[1]), int(note[2])), note[3]
        return list(found.values())

    def _entries(
        self, state_dict: Mapping[str, Any], pieces: Sequence[str]
    ) -> Iterable[tuple[str, str, str, Any]]:
        kinds = "|".join(map(re.escape, pieces))
        pattern = re.compile(rf"(.+?)(?:_fp32_master_\d+)?{re.escape(self._infix)}_({kinds})_\d+")
        for key, value in state_dict.items():
            if isinstance(value, Mapping):
                continue
            if not (parts := pattern.fullmatch(key)):
                raise AssertionError(
                    f"set_state_dict: the state is that of another kind of optimizer, or of one "
                    f"with another name: it has {key!r}, and this one keeps {', '.join(pieces)}"
                )
            yield key, parts[1], parts[2], value
        for owner, value in state_dict.get(MASTERS, {}).items():
            yield owner, owner, MASTER, value
