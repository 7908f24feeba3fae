"""Which parameter each part of a loaded state belongs to.

Paddle keys a state by names such as `linear_3.w_0`, which count the layers that a process has made.
So they change when a network is built again, and two parameters can share one.
"""

from __future__ import annotations

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.base import to_bytes
from sampan.nn._parameter import checkpoint_name

_COUNTS = re.compile(r"_deepcopy_\d+|(?<=_)\d+")


class Position(NamedTuple):
    """A parameter's place among all those of its optimizer."""

    at: int
    of: int


@dataclass(eq=False)
class Saved:
    """What a state says of one parameter. Only Sampan records its position and its digest."""

    name: str
    #: One of its keys, for messages.
    key: str
    shape: list[int]
    position: Position | None = None
    digest: str | None = None
    tensors: dict[str, Tensor] = field(default_factory=dict)


Matches = dict[Tensor, Saved]


class UncertainMatch(AssertionError):
    """The shapes fit, but nothing shows which state is whose."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"set_state_dict: the optimizer's state cannot be matched for certain: {reason}. Load "
            "the .pdparams file that was saved with it into the network too"
        )


def digest_of(parameter: Tensor) -> str:
    """A checksum of some of its elements, by which a parameter is known under any name."""
    flat = ops.flatten(ops.detach(parameter))
    return f"{zlib.crc32(to_bytes(flat[:: len(flat) // 1021 + 1])):08x}"


def match(saved: Sequence[Saved], parameters: Sequence[Tensor]) -> Matches:
    """Gives each of `saved` a parameter of its own, or raises.

    The weights that were saved with a state show best whose it is: by their values, or else by the
    names that they were loaded under. Without them, names and positions must not disagree.
    """
    _require_shapes(saved, parameters)
    known = _by_digest(saved, parameters)
    if len(known) == len(saved):
        return known
    found = _by_name(saved, parameters, [checkpoint_name(p) for p in parameters])
    found = found or _by_name_or_position(saved, parameters)
    for p, each in known.items():
        if found.get(p) is not each:
            raise UncertainMatch(f"the weights of {each.name!r} are now those of {p.name!r}")
    return found


def _by_name_or_position(saved: Sequence[Saved], parameters: Sequence[Tensor]) -> Matches:
    named = _by_name(saved, parameters, [p.name for p in parameters])
    placed = _by_position(saved, parameters)
    if named and placed and named != placed:
        disputed = next(each for p, each in named.items() if placed.get(p) is not each)
        raise UncertainMatch(f"the name and the position of {disputed.name!r} disagree")
    if not placed and not (named and _is_plausible(named, parameters)):
        raise UncertainMatch(_difference(saved, parameters))
    return placed or named


def _difference(saved: Sequence[Saved], parameters: Sequence[Tensor]) -> str:
    names, sample = {each.name for each in saved}, saved[0]
    for p in parameters:
        if p.name not in names and not p.stop_gradient:
            wanted = sample.key.replace(sample.name, p.name, 1)
            return f"it has no {wanted!r}, but has keys such as {sample.key!r}"
    return f"its names, such as {sample.name!r}, do not each point to one parameter"


def _require_shapes(saved: Sequence[Saved], parameters: Sequence[Tensor]) -> None:
    free = Counter(tuple(ops.shape_of(p)) for p in parameters)
    for each in saved:
        free[shape := tuple(each.shape)] -= 1
        if free[shape] < 0:
            raise AssertionError(
                f"set_state_dict: the state is that of other parameters: none is left for "
                f"{each.name!r}, which has the shape {each.shape}"
            )


def _paired(saved: Sequence[Saved], chosen: Sequence[Tensor]) -> Matches:
    """Nothing, unless each of `saved` has got a different parameter of its shape."""
    matches = dict(zip(chosen, saved, strict=False))
    is_whole = len(matches) == len(saved) == len(chosen)
    return matches if is_whole and all(ops.shape_of(p) == matches[p].shape for p in chosen) else {}


def _by_digest(saved: Sequence[Saved], parameters: Sequence[Tensor]) -> Matches:
    """Those parameters that alone have the values that a state was taken at."""
    if not any(each.digest for each in saved):
        return {}
    holders = defaultdict[str | None, list[Tensor]](list)
    for p in parameters:
        holders[digest_of(p)].append(p)
    wanted = Counter(each.digest for each in saved)
    alone = [each for each in saved if len(holders[each.digest]) == wanted[each.digest] == 1]
    return _paired(alone, [holders[each.digest][0] for each in alone])


def _by_name(
    saved: Sequence[Saved], parameters: Sequence[Tensor], names: Sequence[str | None]
) -> Matches:
    """Parameters that share a name go by position, or in order if all of them have a state."""
    holders = defaultdict(list)
    for at, name in enumerate(names):
        holders[name].append(at)
    wanted, seen, chosen = Counter(each.name for each in saved), Counter[str](), []
    for each in saved:
        places = holders[each.name]
        if each.position and each.position.of == len(names) and each.position.at in places:
            chosen.append(parameters[each.position.at])
        elif len(places) == wanted[each.name]:
            chosen.append(parameters[places[seen[each.name]]])
        seen[each.name] += 1
    return _paired(saved, chosen)


def _by_position(saved: Sequence[Saved], parameters: Sequence[Tensor]) -> Matches:
    """For a network that was built again, whose names differ only in their counts."""
    if positions := [each.position for each in saved if each.position]:
        chosen = [parameters[at] for at, of in positions if at < of == len(parameters)]
    else:
        is_whole = len(saved) == len(parameters)
        chosen = [p for p in parameters if is_whole or not p.stop_gradient]
        # Paddle lists a parameter that joined the training late after the others. Its count shows.
        if _by_count([p.name for p in chosen]) != _by_count([each.name for each in saved]):
            return {}
    matches = _paired(saved, chosen)
    is_alike = all(_uncounted(p.name) == _uncounted(each.name) for p, each in matches.items())
    return matches if is_alike else {}


def _uncounted(name: str) -> str:
    return _COUNTS.sub("", name)


def _by_count(names: Sequence[str]) -> list[int]:
    """The order in which parameters of these names were made, kind by kind."""
    keys = [(_uncounted(name), [int(n) for n in re.findall(r"\d+", name)]) for name in names]
    return sorted(range(len(names)), key=keys.__getitem__)


def _is_plausible(matches: Matches, parameters: Sequence[Tensor]) -> bool:
    """Names that have shifted give a state to an idle parameter, and none to one that trains."""
    training = {p for p in parameters if not p.stop_gradient and p.grad is not None}
    return training <= matches.keys() or matches.keys() <= training
