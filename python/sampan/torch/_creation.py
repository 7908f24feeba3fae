"""New tensors, and the methods that refill one."""

import sys
import warnings
from collections.abc import Callable
from functools import reduce, wraps
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._bridge.arrays import is_numpy
from sampan._bridge.place import making_on, moved
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.torch import _arrays
from sampan.torch._lifting import CREATORS, define, made_by, sizes
from sampan.torch._memory import to
from sampan.torch._promotion import check_fits, result_dtype
from sampan.torch._shapes import assign
from sampan.torch._types import STRIDED

Body = Callable[..., Tensor]

_NARROW_INTEGERS = (paddle.uint8, paddle.int8, paddle.int16, paddle.int32)


def set_requires_grad(x: Tensor, requires_grad: bool = True) -> Tensor:
    if requires_grad and not (x.is_floating_point() or x.is_complex()):
        raise RuntimeError(f"only float and complex tensors have gradients, got {x.dtype.value}")
    if not requires_grad and not x.is_leaf:
        raise RuntimeError("requires_grad can be turned off only for a leaf; use detach()")
    x.stop_gradient = not requires_grad
    return x


def creates(name: str, method: bool = False) -> Callable[[Body], Body]:
    """Defines a body that also takes the keywords that say where and how the tensor is kept."""

    follows_input = method or name.endswith("_like")

    def register(body: Body) -> Body:
        @wraps(body)
        def create(
            *args: Any,
            device: object = None,
            requires_grad: bool = False,
            pin_memory: bool = False,
            layout: object = None,
            memory_format: Any = None,
            **kwargs: Any,
        ) -> Tensor:
            if layout not in (None, STRIDED):
                raise NotImplementedError(f"{name}: the only layout is strided, got {layout!r}")
            if device is None and follows_input:
                device = ops.place_name(args[0] if args else kwargs.get("input"))
            with making_on(device):
                made = body(*args, **kwargs)
            if pin_memory or device is not None:
                made = moved(made, "gpu_pinned" if pin_memory else device)
            if memory_format is not None:
                made = to(made, memory_format=memory_format)
            return set_requires_grad(made) if requires_grad else made

        create.__name__ = create.__qualname__ = name
        if name != "normal":
            CREATORS.add(create)
        define(name, function=not method, method=method)(create)
        return body

    return register


def _holds_numpy(data: Any) -> bool:
    if "numpy" not in sys.modules or not isinstance(data, (list, tuple)):
        return False
    return any(is_numpy(x) or _holds_numpy(x) for x in data if type(x) not in (int, float))


@creates("tensor")
def _tensor(data: Any, *, dtype: Any = None) -> Tensor:
    if is_numpy(data):
        return moved(_arrays.copied(data, dtype))
    # Unlike Paddle, PyTorch keeps the dtype of NumPy's arrays and scalars in a list.
    if _holds_numpy(data):
        items = [_tensor(item, dtype=dtype) for item in data]
        common = reduce(ops.common_dtype, (item.dtype for item in items))
        return paddle.stack([_tensor(item, dtype=common) for item in data])
    if dtype is not None and as_dtype(dtype) in _NARROW_INTEGERS and not isinstance(data, Tensor):
        wide = ops.to_tensor(data, "float64")
        check_fits("tensor", dtype, *(wide.min().item(), wide.max().item()) if wide.size else ())
    return ops.to_tensor(data, dtype)


@creates("as_tensor")
def _as_tensor(data: Any, dtype: Any = None) -> Tensor:
    if is_numpy(data):
        return _arrays.shared_unless_cast(data, dtype)
    return data.to(dtype or data.dtype) if isinstance(data, Tensor) else _tensor(data, dtype=dtype)


@creates("asarray")
def _asarray(obj: Any, *, dtype: Any = None, copy: bool | None = None) -> Tensor:
    found = _as_tensor(obj, dtype)
    is_new = not is_numpy(obj) or found.data_ptr() != _as_tensor(obj).data_ptr()
    if copy is False and found is not obj and is_new:
        raise ValueError("asarray: this tensor can be had only by copying")
    return found.clone() if copy else found


@creates("new_tensor", method=True)
def _new_tensor(input: Tensor, data: Any, *, dtype: Any = None) -> Tensor:
    return _tensor(data, dtype=dtype or input.dtype)


define("from_dlpack", method=False)(paddle.from_dlpack)


def define_sized(name: str, make: Body, adapt: Callable[[Body], Body] = lambda body: body) -> Body:
    """Defines `name` and `name_like` from `make(shape, dtype)`. `adapt` may add keywords."""

    def sized(*given: Any, size: Any = None, dtype: Any = None) -> Tensor:
        if given and size is not None:
            raise TypeError(f"{name}: give the sizes once, got {given} and {size}")
        return make(sizes(given) if size is None else size, dtype)

    def like(input: Tensor, *, dtype: Any = None) -> Tensor:
        return sized(input.shape, dtype=dtype or input.dtype)

    sized.__doc__ = f"{make.__doc__} The sizes may come one by one."
    like.__doc__ = f"`{name}` in the shape of `input`, and by default in its dtype."
    creates(f"{name}_like")(adapt(like))
    return creates(name)(adapt(sized))


def _in_own_dtype(body: Body) -> Body:
    def new(input: Tensor, *args: Any, dtype: Any = None, **kwargs: Any) -> Tensor:
        return body(*args, **kwargs, dtype=dtype or input.dtype)

    return new


@creates("full")
def _full(size: Any, fill_value: Any, *, dtype: Any = None) -> Tensor:
    check_fits("full", dtype or result_dtype(fill_value), fill_value)
    return paddle.full(size, fill_value, dtype or result_dtype(fill_value))


for _name in ("zeros", "ones", "empty"):
    creates(f"new_{_name}", method=True)(_in_own_dtype(define_sized(_name, getattr(paddle, _name))))
creates("new_full", method=True)(_in_own_dtype(_full))


@creates("full_like")
def _full_like(input: Tensor, fill_value: Any, *, dtype: Any = None) -> Tensor:
    check_fits("full_like", dtype or input.dtype, fill_value)
    return paddle.full_like(input, fill_value, dtype)


@creates("scalar_tensor")
def _scalar_tensor(s: Any, *, dtype: Any = None) -> Tensor:
    return _full((), s, dtype=dtype or result_dtype(1.0))


@creates("eye")
def _eye(n: int, m: int | None = None, *, dtype: Any = None) -> Tensor:
    return paddle.eye(n, m, dtype)


@creates("arange")
def _arange(start: Any = 0, end: Any = None, step: Any = 1, *, dtype: Any = None) -> Tensor:
    bounds = (start, step) if end is None else (start, end, step)
    return paddle.arange(start, end, step, dtype or result_dtype(*bounds))


@creates("range")
def _range(start: float, end: float, step: float = 1, *, dtype: Any = None) -> Tensor:
    """`arange` that includes `end`, and gives floats."""
    warnings.warn("torch.range is deprecated; use torch.arange", stacklevel=4)
    beyond = start + (int((end - start) / step) + 0.5) * step
    return _arange(start, beyond, step, dtype="float64").astype(dtype or result_dtype(1.0))


@creates("linspace")
def _linspace(start: float, end: float, steps: int, *, dtype: Any = None) -> Tensor:
    return paddle.linspace(start, end, steps, "float64").astype(dtype or result_dtype(1.0))


@creates("logspace")
def _logspace(start: float, end: float, steps: int, base: float = 10, *, dtype: Any = None) -> Any:
    return paddle.logspace(start, end, steps, base, "float64").astype(dtype or result_dtype(1.0))


def _triangle(op: Body) -> Body:
    return lambda row, col, offset=0, *, dtype="int64": op(row, col, offset, dtype)


creates("tril_indices")(_triangle(ops.tril_indices))
creates("triu_indices")(_triangle(ops.triu_indices))


def _window(name: str) -> Body:
    def window(window_length: int, periodic: bool = True, *, dtype: Any = None) -> Tensor:
        if window_length == 0:
            return paddle.zeros([0], dtype)
        made = paddle.audio.functional.get_window(name, window_length, periodic, "float64")
        return made.astype(dtype or result_dtype(1.0))

    return window


for _name in ("bartlett", "blackman", "hamming", "hann"):
    creates(f"{_name}_window")(_window(_name))


@define("copy_", function=False)
def copy_into(input: Tensor, src: Any, non_blocking: bool = False) -> Tensor:
    """With `non_blocking` a copy may finish later, and this one never does."""
    assign(input, ..., src)
    return made_by("CopyBackwards", input)


@define("fill_", function=False)
def _fill(input: Tensor, value: Any) -> Tensor:
    return made_by("FillBackward2", copy_into(input, value))


@define("zero_", function=False)
def _zero(input: Tensor) -> Tensor:
    return made_by("ZeroBackward0", copy_into(input, 0))
