"""Writes the pickles that PyTorch reads, with nothing in them that `load` would refuse."""

from collections import Counter, OrderedDict
from typing import IO, Any, NamedTuple

import sampan as paddle
from sampan._bridge.place import device_named
from sampan._files.arrays import Refusal
from sampan._files.pickling import Global, Pickler
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan.torch import _types
from sampan.torch._lifting import unwrap
from sampan.torch._tensor import Tensor
from sampan.torch.nn.parameter import Parameter, is_lazy
from sampan.torch.serialization._described import STORAGE_NAMES, Element, Storage

_TENSOR = Global("torch._utils", "_rebuild_tensor_v2")
_PARAMETER = Global("torch._utils", "_rebuild_parameter")
_PARAMETER_WITH_ATTRIBUTES = Global("torch._utils", "_rebuild_parameter_with_state")
_TENSOR_WITH_ATTRIBUTES = Global("torch._tensor", "_rebuild_from_type_v2")


class _Call(NamedTuple):
    function: Global
    args: tuple[Any, ...]


class TensorPickler(Pickler):
    """Names the storage of each tensor. The caller writes the data of the `storages`."""

    def __init__(self, file: IO[bytes], protocol: int, is_legacy: bool = False) -> None:
        super().__init__(file, protocol)
        self._is_legacy = is_legacy
        #: By address, size and dtype. Their data keeps the tensors, so no address is used again.
        self.storages: dict[tuple[object, ...], Storage] = {}

    def _plain(self, obj: Any) -> Any:
        if isinstance(obj, (Tensor, paddle.Tensor)):
            return self._described(obj)
        if isinstance(obj, _types.dtype):
            return Global("torch", obj[:])
        if isinstance(obj, _types.device):
            args = (obj.type,) if obj.index is None else (obj.type, obj.index)
            return _Call(Global("torch", "device"), args)
        if isinstance(obj, _types.Size):
            return _Call(Global("torch", "Size"), (tuple(obj),))
        if type(obj) is Counter:
            return _Call(Global("collections", "Counter"), (dict(obj),))
        return obj if isinstance(obj, (_Call, Storage)) else super()._plain(obj)

    def _described(self, tensor: Any) -> _Call:
        if is_lazy(tensor):
            raise Refusal("a lazy module has no weights until it has run once")
        x = ops.detach(unwrap(tensor))
        if any(step < 0 for step in x.strides) or x.size == 0:
            x = ops.clone(ops.contiguous(x))
        needs_grad, is_parameter = tensor.requires_grad, isinstance(tensor, Parameter)
        layout = x.offset // x.itemsize, tuple(x.shape), tuple(x.strides)
        hooks: OrderedDict[int, Any] = OrderedDict()
        args: tuple[Any, ...] = self._storage(x), *layout, needs_grad and not is_parameter, hooks
        own = vars(tensor) if isinstance(tensor, Tensor) else {}
        attributes = {name: value for name, value in own.items() if not name.startswith("_")}
        if is_parameter:
            args = _Call(_TENSOR, args), needs_grad, OrderedDict()
            if attributes:
                return _Call(_PARAMETER_WITH_ATTRIBUTES, (*args, attributes))
            return _Call(_PARAMETER, args)
        if attributes:
            cls = Global("torch", "Tensor")
            return _Call(_TENSOR_WITH_ATTRIBUTES, (_TENSOR, cls, args, attributes))
        return _Call(_TENSOR, args)

    def _storage(self, x: paddle.Tensor) -> Storage:
        """All of it is written, as in PyTorch, so that views of it still share it once loaded."""
        count, place = ops.storage_bytes(x) // x.itemsize, device_named(ops.place_name(x))
        identity = place, ops.data_ptr(x) - x.offset, count, x.dtype
        if identity not in self.storages:
            data = Stream.of_tensor(ops.as_strided(x, [count], [1]))
            key = str(len(self.storages))
            self.storages[identity] = Storage(key, Element(x.dtype), count, place, data)
        return self.storages[identity]

    def persistent_id(self, obj: Any) -> Any:
        if not isinstance(obj, Storage):
            return None
        cls = Global("torch", STORAGE_NAMES[obj.element.dtype])
        return "storage", cls, obj.key, obj.location, obj.count, *[None] * self._is_legacy

    def reducer_override(self, obj: Any) -> Any:
        return tuple(obj) if isinstance(obj, _Call) else super().reducer_override(obj)
