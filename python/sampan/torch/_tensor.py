from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import deepcopy
from importlib import import_module
from typing import TYPE_CHECKING, Any

import sampan as paddle
from sampan._bridge.arrays import is_numpy
from sampan._bridge.errors import ArgumentError
from sampan._bridge.place import making_on, moved
from sampan._generated import ops
from sampan._modules.missing import missing_attribute
from sampan._modules.namespace import PublicType
from sampan._tensor.tensor import construct
from sampan.torch import (  # noqa: F401
    _arrays,
    _comparisons,
    _complex,
    _creation,
    _elementwise,
    _gradients,
    _indexing,
    _joins,
    _matrices,
    _memory,
    _products,
    _reductions,
    _sampling,
    _shapes,
    _signals,
    _sorting,
    _statistics,
)
from sampan.torch._lifting import FUNCTIONS, METHODS, Wrapper, lift, unwrap
from sampan.torch._print import to_string
from sampan.torch._types import DTYPES, NAMES, STRIDED, Size, device, dtype

#: The word before "Tensor" in the name of each dtype's constructor.
TYPE_NAMES = {
    **{name.title(): DTYPES[name] for name in ("bool", "byte", "char", "short", "int", "long")},
    **{name.title(): DTYPES[name] for name in ("half", "float", "double")},
    "BFloat16": DTYPES["bfloat16"],
}


def _typed(args: tuple[Any, ...], dtype: Any) -> paddle.Tensor:
    if len(args) == 1 and is_numpy(args[0]):
        return moved(_arrays.shared_unless_cast(args[0], dtype))
    if len(args) == 1 and isinstance(args[0], range):
        args = (list(args[0]),)
    given = args[0] if len(args) == 1 and isinstance(args[0], Size) else args
    return construct(list(given), dtype).astype(dtype)


class _TensorType(PublicType):
    """A class such as `FloatTensor`. It makes plain tensors, and counts them by their dtype."""

    dtype: dtype

    def __call__(cls, *args: Any) -> Any:
        return lift(_typed)(args, cls.dtype)

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, Tensor) and instance.dtype is cls.dtype


def constructor(dtype: dtype) -> Callable[..., Tensor]:
    word = next(word for word, its in TYPE_NAMES.items() if its is dtype)
    return _TensorType(f"{word}Tensor", (), {"dtype": dtype})


def _adjoint(x: paddle.Tensor) -> Any:
    if x.ndim not in (0, 2):
        raise RuntimeError(f"H: the tensor must be a matrix, got {list(x.shape)}; use mH")
    return _complex.conj(x.T)


class Tensor(Wrapper, metaclass=PublicType):
    """An n-dimensional array. The modules beside this one define most of its methods."""

    __array_priority__ = 1000
    layout = STRIDED
    is_sparse = is_quantized = is_meta = is_mps = is_nested = False

    def __init__(self, *args: Any, device: object = None) -> None:
        """Takes sizes or data, which get the default float dtype, or a tensor to share with."""
        is_tensor = len(args) == 1 and isinstance(args[0], Tensor)
        dtype = args[0].dtype if is_tensor else paddle.get_default_dtype()
        with making_on(device):
            vars(self).update(vars(lift(_typed)(args, dtype)))

    def new(self, *args: Any, device: object = None) -> Any:
        """The same as the constructor, in this tensor's dtype and on its device."""
        with making_on(device or self.device):
            return lift(_typed)(args, self.dtype)

    def as_subclass(self, cls: type[Tensor]) -> Any:
        view = METHODS["__getitem__"](self, ...)
        view.__class__ = cls
        return view

    @property
    def shape(self) -> Size:
        return Size(ops.shape_of(self._inner))

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[dim]

    @property
    def ndim(self) -> int:
        return self._inner.ndim

    @property
    def dtype(self) -> dtype:
        return DTYPES[self._inner.dtype.value]

    @property
    def device(self) -> device:
        return device(self._inner.device)

    T = property(lift(lambda x: x.T, "PermuteBackward0"))
    mT = property(lift(lambda x: x.mT, "TransposeBackward0"))
    H = property(lift(_adjoint, "TransposeBackward0"))
    mH = property(METHODS["adjoint"])
    real = property(FUNCTIONS["real"], lift(_complex.set_real))
    imag = property(FUNCTIONS["imag"], lift(_complex.set_imag))
    itemsize = property(lift(ops.element_size))
    nbytes = property(lift(lambda x: x.size * x.itemsize))
    is_cuda = property(lift(lambda x: x.is_cuda))
    is_cpu = property(lift(lambda x: not x.is_cuda))
    is_leaf = property(lift(lambda x: x.is_leaf))
    data = property(lift(ops.detach), lift(ops.set_data))
    grad = property(lift(_gradients.get_grad), lift(_gradients.set_grad))
    grad = grad.deleter(lift(ops.set_grad))
    retains_grad = property(lift(_gradients.retains_grad))
    requires_grad = property(lift(lambda x: x.requires_grad), lift(_creation.set_requires_grad))

    @property
    def grad_fn(self) -> _gradients.Node | None:
        name = _gradients.node_text(self._inner)
        return _gradients.Node(name) if name else None

    def stride(self, dim: int | None = None) -> Any:
        return tuple(self._inner.strides) if dim is None else self._inner.stride(dim)

    def tolist(self) -> Any:
        return unwrap(self).tolist()

    def untyped_storage(self) -> Any:
        return import_module("sampan.torch.storage").UntypedStorage(self)

    def numpy(self, *, force: bool = False) -> Any:
        """An array that shares the tensor's elements. With `force`, it may be a copy."""
        return lift(lambda x: _arrays.as_array(x.detach().cpu() if force else x))(self)

    def type(self, dtype: Any = None, non_blocking: bool = False) -> Any:
        """The name of the tensor's type, or the tensor in another dtype."""
        names = {f"torch.{word}Tensor": its for word, its in TYPE_NAMES.items()}
        names["torch.ComplexFloatTensor"] = DTYPES["cfloat"]
        names["torch.ComplexDoubleTensor"] = DTYPES["cdouble"]
        if dtype is None:
            return next(name for name, its in names.items() if its is self.dtype)
        wanted = paddle.get_default_dtype() if dtype is Tensor else getattr(dtype, "dtype", dtype)
        return METHODS["to"](self, names.get(wanted, wanted), non_blocking)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        array = self.numpy()
        if copy is False and dtype is not None and dtype != array.dtype:
            raise ValueError("a tensor becomes an array of another dtype only by being copied")
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))

    def __array_wrap__(self, array: Any, *_: object) -> Any:
        return lift(_arrays.copied)(array)

    def __len__(self) -> int:
        if not (shape := ops.shape_of(self._inner)):
            raise TypeError("a 0-D tensor has no length")
        return shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (METHODS["__getitem__"](self, i) for i in range(len(self)))

    def __reversed__(self) -> Any:
        return METHODS["flip"](self, 0) if self.ndim else self

    def __contains__(self, value: object) -> bool:
        return bool(METHODS["eq"](self, value).any())

    def __eq__(self, other: object) -> Any:
        return NotImplemented if _is_no_operand(other) else METHODS["eq"](self, other)

    def __ne__(self, other: object) -> Any:
        return NotImplemented if _is_no_operand(other) else METHODS["ne"](self, other)

    __hash__ = object.__hash__
    __repr__ = lift(lambda x: to_string(x, _gradients.node_text(x)))

    def __format__(self, spec: str) -> str:
        return format(self.tolist(), spec) if self.ndim == 0 else object.__format__(self, spec)

    def _attributes(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_inner"}

    def _holding(self, inner: paddle.Tensor) -> Any:
        """A leaf of the same class, with the elements of `inner`."""
        twin = object.__new__(type(self))
        twin._inner = inner
        inner.stop_gradient = self._inner.stop_gradient
        return twin

    def __copy__(self) -> Any:
        """As in PyTorch, only a deep copy has elements of its own."""
        twin = self._holding(self._inner.detach())
        vars(twin).update(self._attributes())
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        if not self.is_leaf:
            raise RuntimeError("deepcopy: only a leaf can be copied; use detach() first")
        twin = memo[id(self)] = self._holding(self._inner.detach().clone())
        vars(twin).update(deepcopy(self._attributes(), memo))
        # As in PyTorch, the copy of a parameter starts without a gradient.
        if type(self) is Tensor and (grad := self.grad) is not None:
            twin.grad = grad.detach().clone()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild, arguments, _ = self._inner.__reduce__()
        return _restore, ((rebuild, arguments), type(self)), self._attributes() or None

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise missing_attribute("torch.Tensor", name, dir(type(self)))


def _is_no_operand(value: object) -> bool:
    return value is None or isinstance(value, (str, list, tuple))


def _restore(reduced: tuple[Any, ...], cls: type[Tensor] = Tensor) -> Any:
    tensor = lift(reduced[0])(*reduced[1])
    tensor.__class__ = cls
    return tensor


def from_numpy(ndarray: Any) -> Any:
    """A tensor that shares the array's elements."""
    return lift(_arrays.shared)(ndarray)


def _conversion(kind: type) -> Callable[[Tensor], Any]:
    """Not lifted, since Matplotlib expects a ValueError of what is not one number."""
    return lambda self: kind(self._inner._only(kind.__name__, ArgumentError))


METHODS.update({f"__{kind.__name__}__": _conversion(kind) for kind in (int, float, complex)})
for _name in (
    *("item", "dim", "ndimension", "element_size", "data_ptr", "detach_"),
    *("__bool__", "__index__", "__dlpack__", "__dlpack_device__"),
):
    METHODS[_name] = lift(getattr(paddle.Tensor, _name))
METHODS.update(requires_grad_=lift(_creation.set_requires_grad), __pos__=METHODS["positive"])
FUNCTIONS.update(NAMES)
for _name in METHODS.keys() - vars(Tensor).keys():
    setattr(Tensor, _name, METHODS[_name])
Wrapper.result_type = Tensor
