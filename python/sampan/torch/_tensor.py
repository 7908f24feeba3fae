from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any

import sampan as paddle
from sampan._bridge.arrays import is_numpy
from sampan._bridge.place import making_on, moved
from sampan._generated import ops
from sampan._modules.missing import missing_attribute
from sampan._modules.namespace import PublicType
from sampan._tensor.tensor import construct
from sampan.torch import _arrays, _creation, _elementwise, _reductions, _shapes  # noqa: F401
from sampan.torch._lifting import METHODS, Wrapper, define, lift, node_name, unwrap, wrap
from sampan.torch._print import to_string
from sampan.torch._types import DTYPES, Size, device, dtype

#: The word before "Tensor" in the name of each dtype's constructor.
TYPE_NAMES = {name.title(): DTYPES[name] for name in ("bool", "byte", "char", "short", "int")} | {
    name.title(): DTYPES[name] for name in ("long", "half", "float", "double")
}


def _typed(args: tuple[Any, ...], dtype: Any) -> paddle.Tensor:
    if len(args) == 1 and is_numpy(args[0]):
        return moved(_arrays.shared_unless_cast(args[0], dtype))
    given = args[0] if len(args) == 1 and isinstance(args[0], Size) else args
    return construct(list(given), dtype).astype(dtype)


def constructor(dtype: dtype) -> Callable[..., Tensor]:
    def typed(*args: Any) -> paddle.Tensor:
        """A tensor of this dtype, from sizes or from data."""
        return _typed(args, dtype)

    typed.dtype = dtype  # type: ignore[attr-defined]
    return lift(typed)


class Node(str):
    """What made a tensor."""

    def name(self) -> str:
        return self[:]

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"

    __str__ = __repr__


def _node(x: paddle.Tensor) -> str | None:
    return None if x.is_leaf else vars(x).get("_node") or node_name(ops.grad_fn_name(x))


def _grad(x: paddle.Tensor) -> paddle.Tensor | None:
    # In Paddle a gradient always asks for a gradient of its own.
    grad = x.grad
    return grad.detach() if grad is not None and grad.is_leaf else grad


def _set_grad(x: paddle.Tensor, grad: paddle.Tensor | None) -> None:
    """Paddle keeps a copy, and PyTorch the tensor itself."""
    if grad is not None and grad.dtype is not x.dtype:
        raise RuntimeError(f"grad: the dtype must be {x.dtype.value}, got {grad.dtype.value}")
    ops.set_grad(x, grad)
    if grad is not None and (kept := x.grad) is not None:
        ops.set_data(kept, moved(grad, x.place))


class Tensor(Wrapper, metaclass=PublicType):
    """An n-dimensional array. The modules beside this one define most of its methods."""

    __array_priority__ = 1000

    def __init__(self, *args: Any, device: object = None) -> None:
        """Takes sizes or data, which get the default float dtype, or a tensor to share with."""
        is_tensor = len(args) == 1 and isinstance(args[0], Tensor)
        dtype = args[0].dtype if is_tensor else paddle.get_default_dtype()
        with making_on(device):
            vars(self).update(vars(lift(_typed)(args, dtype)))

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
    is_cuda = property(lift(lambda x: x.is_cuda))
    is_leaf = property(lift(lambda x: x.is_leaf))
    data = property(lift(ops.detach), lift(ops.set_data))
    grad = property(lift(_grad), lift(_set_grad))
    requires_grad = property(lift(lambda x: x.requires_grad), lift(_creation.set_requires_grad))

    @property
    def grad_fn(self) -> Node | None:
        name = _node(self._inner)
        return Node(name) if name else None

    def stride(self, dim: int | None = None) -> Any:
        return tuple(self._inner.strides) if dim is None else self._inner.stride(dim)

    def tolist(self) -> Any:
        return unwrap(self).tolist()

    def numpy(self) -> Any:
        """An array that shares the tensor's elements."""
        return lift(_arrays.as_array)(self)

    def type(self, dtype: Any = None) -> Any:
        """The name of the tensor's type, or the tensor in another dtype."""
        if dtype is not None:
            return METHODS["to"](self, getattr(dtype, "dtype", dtype))
        word = next((word for word, its in TYPE_NAMES.items() if its is self.dtype), "")
        return f"torch.{word}Tensor"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        array = self.numpy()
        if copy is False and dtype is not None and dtype != array.dtype:
            raise ValueError("a tensor becomes an array of another dtype only by being copied")
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))

    def __array_wrap__(self, array: Any, *_: object) -> Any:
        return lift(_arrays.copied)(array)

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("a 0-D tensor has no length")
        return self._inner.shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (METHODS["__getitem__"](self, i) for i in range(len(self)))

    def __contains__(self, value: object) -> bool:
        return bool(METHODS["eq"](self, value).any())

    def __eq__(self, other: object) -> Any:
        return NotImplemented if _is_no_operand(other) else METHODS["eq"](self, other)

    def __ne__(self, other: object) -> Any:
        return NotImplemented if _is_no_operand(other) else METHODS["ne"](self, other)

    __hash__ = object.__hash__
    __repr__ = lift(lambda x: to_string(x, _node(x)))

    def __format__(self, spec: str) -> str:
        return format(self.tolist(), spec) if self.ndim == 0 else object.__format__(self, spec)

    def __copy__(self) -> Any:
        """As in PyTorch, only a deep copy has elements of its own."""
        return METHODS["requires_grad_"](METHODS["detach"](self), self.requires_grad)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._inner.__reduce__(),)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise missing_attribute("torch.Tensor", name, dir(self))


def _is_no_operand(value: object) -> bool:
    return value is None or isinstance(value, (str, list, tuple))


def _restore(reduced: tuple[Any, ...]) -> Any:
    return lift(reduced[0])(*reduced[1])


@define(function=False)
def _backward(
    x: paddle.Tensor, gradient: paddle.Tensor | None = None, retain_graph: bool | None = None
) -> None:
    if x.stop_gradient:
        raise RuntimeError("backward: this tensor depends on none that has requires_grad set")
    if gradient is None and x.size != 1:
        raise RuntimeError(f"backward: a tensor of shape {list(x.shape)} needs a gradient argument")
    x.backward(gradient, bool(retain_graph))


@define(function=False)
def _register_hook(x: Any, hook: Callable[[Tensor], Tensor | None]) -> Any:
    return x.register_hook(lambda grad: unwrap(hook(wrap(grad))))


def from_numpy(ndarray: Any) -> Any:
    """A tensor that shares the array's elements."""
    return lift(_arrays.shared)(ndarray)


@define("to", function=False, node="ToCopyBackward0")
@wraps(paddle.Tensor.to)
def _to(x: paddle.Tensor, *args: Any, **options: Any) -> Any:
    """To Paddle a bare bool means `blocking`, and to PyTorch `non_blocking` and then `copy`."""
    flags = [arg for arg in args if isinstance(arg, bool)]
    named: dict[str, Any] = dict(zip(("non_blocking", "copy"), flags, strict=False))
    return x.to(*(arg for arg in args if not isinstance(arg, bool)), **named, **options)


def _cast_to(dtype: dtype) -> Callable[[paddle.Tensor], Any]:
    return lambda x: x.to(dtype)


for _name in (*map(str.lower, TYPE_NAMES), "bfloat16", "cfloat", "cdouble"):
    METHODS[_name] = lift(_cast_to(DTYPES[_name]), "ToCopyBackward0")
for _name in (
    *("type_as", "cpu", "cuda", "item", "dim", "ndimension", "element_size", "data_ptr"),
    *("detach", "detach_", "is_contiguous", "is_floating_point", "is_complex", "__pos__"),
    *("__bool__", "__int__", "__float__", "__complex__", "__index__"),
    *("__dlpack__", "__dlpack_device__"),
):
    METHODS[_name] = lift(getattr(paddle.Tensor, _name), "ToCopyBackward0")
METHODS.update(
    requires_grad_=lift(_creation.set_requires_grad),
    retain_grad=lift(ops.retain_grads),
    nelement=METHODS["numel"],
)
for _name in METHODS.keys() - vars(Tensor).keys():
    setattr(Tensor, _name, METHODS[_name])
Wrapper.result_type = Tensor
