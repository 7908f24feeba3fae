"""Makes the tensors that a pickle has described."""

from functools import cache
from typing import Any

import sampan as paddle
from sampan._bridge.place import is_place, moved
from sampan._files.arrays import Array, Refusal
from sampan._files.replacer import Replacer
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan.torch._lifting import unwrap, wrap
from sampan.torch.nn.parameter import Parameter
from sampan.torch.serialization._described import Element, Storage, View


def placed(x: paddle.Tensor, location: str, map_location: Any) -> paddle.Tensor:
    """`x`, which is on the CPU and was saved at `location`, where `map_location` wants it."""
    if callable(map_location):
        chosen = unwrap(map_location(wrap(x), location))
        if isinstance(chosen, paddle.Tensor):
            return chosen
        if chosen is not None:
            raise TypeError(f"load: map_location must return its storage or None, got {chosen!r}")
    elif isinstance(map_location, dict):
        if location in map_location:
            return moved(x, map_location[location])
    elif map_location is not None:
        return moved(x, map_location)
    return moved(x, location) if is_place(location) else x


def restored(root: Any, map_location: Any) -> Any:
    @cache
    def elements(storage: Storage, element: Element, conj: bool, neg: bool) -> paddle.Tensor:
        if conj or neg:
            x = elements(storage, element, False, False)
            x = ops.conj(x) if conj else x
            return -x if neg else x
        return placed(_decoded(storage, element), storage.location, map_location)

    made: list[tuple[Any, dict[str, Any]]] = []

    def convert(item: Any) -> Any:
        if isinstance(item, View):
            flat = elements(item.storage, item.element, item.is_conjugated, item.is_negated)
            made.append((tensor := _viewed(flat, item), item.attributes))
            return tensor
        if isinstance(item, (Storage, Element)):
            raise Refusal("the file holds a storage outside a tensor, or a dtype that Sampan lacks")
        return item.to_numpy() if isinstance(item, Array) else item

    replacer = Replacer(convert)
    try:
        root = replacer.replaced(root)
        for tensor, attributes in made:
            # The file may not replace a method, or what is private.
            own = [k for k in attributes if type(k) is str and not k.startswith("_")]
            for name in (k for k in own if not hasattr(type(tensor), k)):
                setattr(tensor, name, replacer.replaced(attributes[name]))
    except RecursionError:
        raise ValueError("the file is damaged: it nests too deeply") from None
    finally:
        # It refers to itself, which would keep the storages until a collection.
        elements.cache_clear()
    return root


def _decoded(storage: Storage, element: Element) -> paddle.Tensor:
    count, rest = divmod(storage.size, element.size)
    if rest or (storage.data is None and count):
        raise ValueError(f"the file is damaged: it lacks elements of the storage {storage.key}")
    data = storage.data or Stream.of_bytes(b"")
    if element.encoding:
        return ops.decode_stored(data.to_tensor(), element.encoding, [count])
    return data.to_tensor(element.dtype, [count])


def _viewed(flat: paddle.Tensor, view: View) -> Any:
    # An empty tensor may start anywhere.
    offset = 0 if 0 in view.shape else view.offset
    if offset > flat.size:
        raise ValueError("the file is damaged: a tensor starts outside its storage")
    start = flat.offset + offset * flat.itemsize
    try:
        tensor = wrap(ops.detach(ops.as_strided(flat, view.shape, view.strides, start)))
    except ValueError as error:
        raise ValueError(f"the file is damaged: {error}") from None
    if view.is_parameter:
        return Parameter(tensor, view.requires_grad)
    return tensor.requires_grad_() if view.requires_grad else tensor
