"""Lets Python's collector see the functions that the autograd graph holds.

A hook may refer to the tensor whose graph holds it, and that cycle passes through the core, where
the collector cannot look. So for the length of a collection, a function that only tensors keep
alive is held by those tensors, through lists that repeat the shape of the graph.
"""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Callable
from itertools import chain, compress, tee
from typing import Any
from weakref import ref

from sampan._bridge.transport import transport
from sampan._bridge.wire import between_calls
from sampan._generated import ops
from sampan._tensor.base import AnyTensor

_OLDEST_GENERATION = 2


class _Box:
    """Holds a function, which itself may not allow a weak reference."""

    __slots__ = ("__weakref__", "function", "itself")

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.itself: _Box | None = None


class GraphCallback:
    """What the core gets in place of a function that it will keep in the graph."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._box: _Box | None = _Box(function)
        self._weak_box = ref(self._box)
        self.node = 0

    def __call__(self, *arguments: object) -> Any:
        if (box := self._weak_box()) is None:
            raise RuntimeError("backward: a hook or a PyLayer of this graph was garbage-collected")
        return box.function(*arguments)

    def kept_by(self, x: Any) -> None:
        """Notes that the core has put this in the node of `x`."""
        self.node = ops.node_number(x)
        _collector.callbacks.add(ref(self, _collector.callbacks.discard))

    def weaken(self, new_owner: list[object]) -> None:
        if (box := self._box) is not None:
            new_owner.append(box)
            # Now only the collector can free it, whatever another thread does to the owner.
            box.itself, self._box = box, None

    def strengthen(self) -> None:
        if (box := self._weak_box()) is not None:
            self._box, box.itself = box, None


def add_hook(x: Any, hook: Callable[..., Any]) -> int:
    """`ops.add_hook`, in sight of the collector."""
    callback = GraphCallback(hook)
    number = ops.add_hook(x, callback)
    callback.kept_by(x)
    return number


def _tensors_up_to(generation: int) -> list[Any]:
    # No bytecode runs here, so no other thread meets the references to its unfinished objects.
    objects, again = tee(chain.from_iterable(map(gc.get_objects, range(generation + 1))))
    found = list(compress(objects, map(AnyTensor.__subclasscheck__, map(type, again))))
    return [x for x in found if x._handle]


class _Collector:
    def __init__(self) -> None:
        self.callbacks: set[ref[GraphCallback]] = set()
        self._survivors = 0
        self._weakened: list[GraphCallback] = []
        self._owners: list[ref[AnyTensor]] = []

    def before(self, generation: int) -> bool:
        """Hands the functions over to their tensors. Tells whether `after` is needed."""
        # The walk covers whole graphs, so it waits for a full collection unless callbacks pile up.
        least = 0 if generation == _OLDEST_GENERATION else self._survivors * 5 // 4
        if len(self.callbacks) <= least:
            self._survivors = min(self._survivors, len(self.callbacks))
            return False
        callbacks = [callback for weak in list(self.callbacks) if (callback := weak()) is not None]
        tensors, nodes = _tensors_up_to(generation), list({c.node for c in callbacks})
        pairs = between_calls(ops.node_owners, tensors, nodes)

        owned: defaultdict[int, list[object]] = defaultdict(list)
        for owner, item in zip(pairs[::2], pairs[1::2], strict=True):
            owned[owner].append(owned[item])
        for position, x in enumerate(tensors):
            if position in owned:
                self._owners.append(ref(x))
                x._graph = owned[position]
        positions = {node: position for position, node in enumerate(nodes, len(tensors))}
        self._weakened = [c for c in callbacks if positions[c.node] in owned]
        for callback in self._weakened:
            callback.weaken(owned[positions[callback.node]])
        return True

    def after(self) -> None:
        """Takes back the functions that survived. It may be called again if it is interrupted."""
        while self._weakened:
            self._weakened[-1].strengthen()
            self._weakened.pop()
        while self._owners:
            if (x := self._owners.pop()()) is not None:
                x._graph = None
        self._survivors = len(self.callbacks)


_collector = _Collector()
transport.around_collections(_collector.before, _collector.after)
