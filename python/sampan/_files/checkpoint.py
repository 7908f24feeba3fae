"""How Paddle lays tensors out in a pickle.

A state dict becomes a dict of arrays, with a table of the tensors' own names. Anywhere else a
tensor becomes the pair `(name, array)`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sampan._files.arrays import Array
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
        if isinstance(item, (dict, list, tuple)):
            parts = {id(p): p for p in (item.values() if isinstance(item, dict) else item)}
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
        if protocol < 4 and len(packed[key].data) > MAX_BYTES:
            _split(packed, key)
    return packed | {NAMES: names}


def _split(packed: dict[Any, Any], key: str) -> None:
    whole = packed.pop(key)
    step = MAX_BYTES - MAX_BYTES % whole.element.size
    parts = (whole.data[at : at + step] for at in range(0, len(whole.data), step))
    slices = {
        f"{key}@@.{number}": replace(whole, shape=(len(part) // whole.element.size,), data=part)
        for number, part in enumerate(parts)
    }
    packed |= slices
    packed.setdefault(SPLITS, {})[key] = {"OriginShape": whole.shape, "slices": list(slices)}


def _join(packed: dict[Any, Any]) -> None:
    for key, split in packed.pop(SPLITS, {}).items():
        slices = [packed.pop(name) for name in split["slices"]]
        data = b"".join(part.data for part in slices)
        packed[key] = replace(slices[0], shape=split["OriginShape"], data=data)


def _is_pair(value: object) -> bool:
    return type(value) is tuple and list(map(type, value)) == [str, Array]


def _named(name: str, array: Array) -> Any:
    if _is_tensor(tensor := array.to_tensor()):
        tensor.name = name
    return tensor


def unpack(packed: Any, as_numpy: bool, keep_names: bool) -> Any:
    try:
        names = None
        if isinstance(packed, dict):
            _join(packed)
            names = packed.get(NAMES) if keep_names else packed.pop(NAMES, None)
        if names is None:
            return _restore(packed, as_numpy, as_numpy or _holds(packed, _is_pair))
        for key, name in names.items():
            if isinstance(packed[key], Array):
                packed[key] = (str(name), packed[key])
        return _restore(packed, as_numpy, True)
    except (AttributeError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"the file is damaged: {type(error).__name__}: {error}") from None


def _restore(root: Any, as_numpy: bool, arrays_stay: bool) -> Any:
    """As in Paddle, bare arrays become tensors unless the file marks its tensors otherwise."""
    # What is shared stays shared. Each original is kept, so that its id is not used again.
    done: dict[int, tuple[Any, Any]] = {}

    def restore(item: Any) -> Any:
        if id(item) not in done:
            done[id(item)] = item, item  # Which ends a cycle.
            done[id(item)] = item, convert(item)
        return done[id(item)][1]

    def convert(item: Any) -> Any:
        if _is_pair(item):
            return item[1].to_numpy() if as_numpy else _named(*item)
        if isinstance(item, Array):
            return item.to_numpy() if arrays_stay else item.to_tensor()
        if isinstance(item, (tuple, set, frozenset)):
            return type(item)(map(restore, item))
        if isinstance(item, (dict, list)):
            for key in item if isinstance(item, dict) else range(len(item)):
                item[key] = restore(item[key])
        return item

    return restore(root)
