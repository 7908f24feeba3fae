"""The names that PyTorch's pickles may ask for, beside those that `paddle.load` allows."""

from collections import Counter, OrderedDict
from dataclasses import replace
from typing import IO, Any

from sampan._bridge.dtype import DType
from sampan._files.arrays import Refusal
from sampan._files.unpickling import Unpickler
from sampan.torch import _types
from sampan.torch.serialization._described import STORAGE_NAMES, Element, Storage, View

_WHOLE_MODULE = (
    "the file holds a whole module, which only running its code could restore. Load it in PyTorch, "
    "and save its state_dict()"
)
_MAX_AXES = 64
_ELEMENTS = {dtype: Element(dtype) for dtype in DType} | {DType.bool: Element(DType.uint8, "BOOL")}
#: The dtypes that Sampan lacks, and reads into wider ones.
_WIDENED = {
    "uint16": Element(DType.int16, "U16"),
    "uint32": Element(DType.int32, "U32"),
    "uint64": Element(DType.int64, "U64"),
    "float8_e5m2": Element(DType.uint8, "F8_E5M2"),
    "float8_e4m3fn": Element(DType.uint8, "F8_E4M3"),
}


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, got {type(value).__name__}")
    return value


def _count(number: object) -> int:
    if type(number) is not int or not 0 <= number < 2**63:
        raise ValueError("a size, a stride or an offset is not a count")
    return number


def _counts(numbers: Any) -> tuple[int, ...]:
    if len(numbers) > _MAX_AXES:
        raise ValueError(f"a tensor has more than {_MAX_AXES} axes")
    return tuple(map(_count, numbers))


def _tensor(
    storage: Storage,
    offset: int,
    shape: Any,
    strides: Any,
    requires_grad: bool = False,
    hooks: object = None,
    flags: Any = None,
) -> View:
    layout = _count(offset), _counts(shape), _counts(strides)
    view = View(_checked(storage, Storage), storage.element, *layout, bool(requires_grad))
    if flags:
        view.is_conjugated, view.is_negated = bool(flags.get("conj")), bool(flags.get("neg"))
    return view


def _tensor_of_bytes(*args: Any) -> View:
    """Newer dtypes have no storage class, and come as the seventh argument."""
    dtype, view = args[6], _tensor(*args[:6], *args[7:])
    view.element = dtype if isinstance(dtype, Element) else _ELEMENTS[DType(dtype)]
    return view


def _with_attributes(view: View, attributes: Any) -> View:
    _checked(view, View)
    return replace(view, attributes=_checked(attributes or {}, dict))


def _parameter(
    data: View, requires_grad: bool = True, hooks: object = None, attributes: Any = None
) -> View:
    view = _with_attributes(data, attributes)
    return replace(view, requires_grad=bool(requires_grad), is_parameter=True)


def _tensor_class(*_: object) -> None:
    raise Refusal("the file calls torch.Tensor, which no saved tensor does")


def _of_class(rebuild: Any, cls: object, args: Any, attributes: Any) -> View:
    if cls is not _tensor_class or rebuild not in (_tensor, _tensor_of_bytes):
        raise Refusal("the file asks for a tensor of a class of its own")
    return _with_attributes(rebuild(*args), attributes)


def _device(kind: str, index: int | None = None) -> _types.device:
    """The device need not be one that this machine has."""
    suffix = "" if index is None else f":{_checked(index, int)}"
    return str.__new__(_types.device, _checked(kind, str) + suffix)


_ALLOWED: dict[str, object] = {
    **{f"torch.{name}": _ELEMENTS[dtype] for dtype, name in STORAGE_NAMES.items()},
    **{f"torch.{dtype.value}": _types.DTYPES[dtype.value] for dtype in DType},
    **{f"torch.{name}": element for name, element in _WIDENED.items()},
    "collections.Counter": Counter,
    "torch.Size": _types.Size,
    "torch.Tensor": _tensor_class,
    "torch._tensor._rebuild_from_type_v2": _of_class,
    "torch._utils._rebuild_parameter": _parameter,
    "torch._utils._rebuild_parameter_with_state": _parameter,
    "torch._utils._rebuild_tensor": _tensor,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_tensor_v3": _tensor_of_bytes,
    "torch.device": _device,
    "torch.nn.parameter.Parameter": _parameter,
    "torch.storage.UntypedStorage": _ELEMENTS[DType.uint8],
}


class TensorUnpickler(Unpickler):
    """Gives a `View` for each tensor. The caller finds the data of the `storages`."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        super().__init__(file, encoding)
        self.storages: dict[str, Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (wanted := f"{module}.{name}") in _ALLOWED:
            return _ALLOWED[wanted]
        if module.startswith(("torch.nn.modules.", "torchvision.models.")):
            raise Refusal(_WHOLE_MODULE)
        try:
            return super().find_class(module, name)
        except Refusal as refusal:
            if module.partition(".")[0] == "torch":
                raise
            raise Refusal(f"{refusal}. If that is a module, save its state_dict()") from None

    def persistent_load(self, pid: Any) -> Storage:
        if pid[0] == "module":
            raise Refusal(_WHOLE_MODULE)
        _, element, key, location, count, *part = pid
        if any(part):
            raise Refusal("the file holds a part of a storage, which only PyTorch 0.3 wrote")
        key, location = _checked(key, str), _checked(location, str)
        named = Storage(key, _checked(element, Element), _count(count), location)
        storage = self.storages.setdefault(key, named)
        if storage.size != named.size or (named.size and storage.element != element):
            raise ValueError(f"the storage {key} has two sizes or types")
        return storage if named.size else named

    def _build(self) -> None:
        """A state dict keeps the versions of its modules, by which they read older ones."""
        target, state = self.stack[-2:]
        super()._build()
        if type(target) is OrderedDict and type(state) is dict and "_metadata" in state:
            vars(target)["_metadata"] = state["_metadata"]
