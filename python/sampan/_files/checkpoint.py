"""How Paddle lays tensors out in a pickle.

A state dict becomes a dict of arrays, with a table of the tensors' own names. Anywhere else a
tensor becomes the pair `(name, array)`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from sampan._files.arrays import Array
from sampan._files.replacer import Replacer
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan._tensor import Tensor

NAMES = "StructuredToParameterName@@"
SPLITS = "UnpackBigParamInfor@@"
#: Protocols 2 and 3 count bytes in 32 bits, so Paddle cuts a larger array into slices.
MAX_BYTES = 2**30 - 1


def _holds(root: object, is_wanted: Callable[[Any], bool]) -> bool:
    found, seen = [root], {id(root)}
    for item in found:
        if is_wanted(item):
            return True
        if isinstance(item, (dict, list, tuple, set, frozenset)):
            parts = {
                id(p): p for p in ((*item, *item.values()) if isinstance(item, dict) else item)
            }
            found += [part for key, part in parts.items() if key not in seen]
            seen.update(parts)
    return False


def _is_tensor(value: object) -> bool:
    return isinstance(value, Tensor)


def _belongs_in_state(value: object) -> bool:
    """An optimizer's state also has dicts of plain data, such as its schedule's."""
    return _is_tensor(value) or (isinstance(value, dict) and not _holds(value, _is_tensor))


def pack(obj: object, protocol: int) -> object:
    if not isinstance(obj, dict) or not all(map(_belongs_in_state, obj.values())):
        return obj
    names = {key: x.name for key, x in obj.items() if _is_tensor(x)}
    packed = {key: Array.from_tensor(x) if _is_tensor(x) else x for key, x in obj.items()}
    for key in names:
        if protocol < 4 and packed[key].data.size > MAX_BYTES:
            _split(packed, key)
    return packed | {NAMES: names}


def _split(packed: dict[Any, Any], key: str) -> None:
    whole = packed.pop(key)
    step = MAX_BYTES - MAX_BYTES % whole.element.size
    parts = (whole.data.part(at, at + step) for at in range(0, whole.data.size, step))
    slices = {
        f"{key}@@.{number}": replace(whole, shape=(part.size // whole.element.size,), data=part)
        for number, part in enumerate(parts)
    }
    packed |= slices
    packed.setdefault(SPLITS, {})[key] = {"OriginShape": whole.shape, "slices": list(slices)}


def _join(packed: dict[Any, Any]) -> None:
    # A slice that stood in many places would be copied into each.
    used: set[Array] = set()
    for key, split in packed.pop(SPLITS, {}).items():
        slices = [packed.pop(_text(name)) for name in split["slices"]]
        if not all(isinstance(part, Array) for part in slices):
            raise TypeError("a slice is not an array")
        if len(set(slices) - used) < len(slices):
            raise LookupError("a slice is used twice")
        data = Stream.joined([part.data for part in slices])
        packed[key] = replace(slices[0], shape=split["OriginShape"], data=data)
        used.update(slices, [packed[key]])


def _text(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a name must be text, got {type(name).__name__}")
    return name


def _is_pair(value: Any) -> bool:
    is_two = type(value) is tuple and len(value) == 2
    return is_two and list(map(type, value)) == [str, Array] and not value[1].is_bare


def unpack(packed: Any, as_numpy: bool, keep_names: bool) -> Any:
    try:
        names = None
        if isinstance(packed, dict):
            _join(packed)
            names = packed.get(NAMES) if keep_names else packed.pop(NAMES, None)
        if names is None:
            return _restore(packed, as_numpy, as_numpy or _holds(packed, _is_pair))
        for key, name in names.items():
            if isinstance(packed.get(key), Array):
                packed[key] = (_text(name), packed[key])
        return _restore(packed, as_numpy, True)
    except (AttributeError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"the file is damaged: {type(error).__name__}: {error}") from None


def _restore(root: Any, as_numpy: bool, arrays_stay: bool) -> Any:
    """As in Paddle, bare arrays become tensors unless the file marks its tensors otherwise."""
    array_of, tensor_of = cache(Array.to_numpy), cache(Array.to_tensor)

    def named(name: str, array: Array) -> Any:
        if _is_tensor(tensor := tensor_of(array)):
            tensor = ops.detach(tensor)
            tensor.name = name
        return tensor

    def convert(item: Any) -> Any:
        if _is_pair(item):
            return array_of(item[1]) if as_numpy else named(*item)
        if isinstance(item, Array):
            return array_of(item) if arrays_stay else tensor_of(item)
        return item

    return Replacer(convert).replaced(root)
