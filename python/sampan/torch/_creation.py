"""New tensors, and the methods that refill one."""

import sys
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
from sampan.torch._promotion import check_fits, result_dtype
from sampan.torch._shapes import assign

Body = Callable[..., Tensor]

_NARROW_INTEGERS = (paddle.uint8, paddle.int8, paddle.int16, paddle.int32)


def set_requires_grad(x: Tensor, requires_grad: bool = True) -> Tensor:
    if requires_grad and not (x.is_floating_point() or x.is_complex()):
        raise RuntimeError(f"only float and complex tensors have gradients, got {x.dtype.value}")
    if not requires_grad and not x.is_leaf:
        raise RuntimeError("requires_grad can be turned off only for a leaf; use detach()")
    x.stop_gradient = not requires_grad
    return x


def _creates(name: str, method: bool = False) -> Callable[[Body], Body]:
    """Defines a body that also takes `device` and `requires_grad`."""

    follows_input = method or name.endswith("_like")

    def register(body: Body) -> Body:
        @wraps(body)
        def create(
            *args: Any, device: object = None, requires_grad: bool = False, **kwargs: Any
        ) -> Tensor:
            if device is None and follows_input:
                device = ops.place_name(args[0] if args else kwargs.get("input"))
            with making_on(device):
                made = body(*args, **kwargs)
            made = made if device is None else moved(made, device)
            return set_requires_grad(made) if requires_grad else made

        if name != "normal":
            CREATORS.add(create)
        define(name, function=not method, method=method)(create)
        return body

    return register


def _holds_numpy(data: Any) -> bool:
    if "numpy" not in sys.modules or not isinstance(data, (list, tuple)):
        return False
    return any(is_numpy(x) or _holds_numpy(x) for x in data if type(x) not in (int, float))


@_creates("tensor")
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


@_creates("as_tensor")
def _as_tensor(data: Any, dtype: Any = None) -> Tensor:
    if is_numpy(data):
        return _arrays.shared_unless_cast(data, dtype)
    return data.to(dtype or data.dtype) if isinstance(data, Tensor) else _tensor(data, dtype=dtype)


define("from_dlpack", method=False)(paddle.from_dlpack)


def _define_sized(name: str) -> None:
    """Defines `name`, `name_like` and the method `new_name`."""

    @_creates(name)
    def sized(*given: Any, size: Any = None, dtype: Any = None) -> Tensor:
        if given and size is not None:
            raise TypeError(f"{name}: give the sizes once, got {given} and {size}")
        made: Tensor = getattr(paddle, name)(sizes(given) if size is None else size, dtype)
        return made

    @_creates(f"{name}_like")
    def like(input: Tensor, *, dtype: Any = None) -> Tensor:
        return sized(input.shape, dtype=dtype or input.dtype)

    def new(input: Tensor, *size: Any, dtype: Any = None) -> Tensor:
        return sized(*size, dtype=dtype or input.dtype)

    if not name.startswith("rand"):
        _creates(f"new_{name}", method=True)(new)


for _name in ("zeros", "ones", "empty", "rand", "randn"):
    _define_sized(_name)


@_creates("full")
def _full(size: Any, fill_value: Any, *, dtype: Any = None) -> Tensor:
    check_fits("full", dtype or result_dtype(fill_value), fill_value)
    return paddle.full(size, fill_value, dtype or result_dtype(fill_value))


@_creates("full_like")
def _full_like(input: Tensor, fill_value: Any, *, dtype: Any = None) -> Tensor:
    check_fits("full_like", dtype or input.dtype, fill_value)
    return paddle.full_like(input, fill_value, dtype)


@_creates("eye")
def _eye(n: int, m: int | None = None, *, dtype: Any = None) -> Tensor:
    return paddle.eye(n, m, dtype)


@_creates("arange")
def _arange(start: Any = 0, end: Any = None, step: Any = 1, *, dtype: Any = None) -> Tensor:
    bounds = (start, step) if end is None else (start, end, step)
    return paddle.arange(start, end, step, dtype or result_dtype(*bounds))


@_creates("linspace")
def _linspace(start: float, end: float, steps: int, *, dtype: Any = None) -> Tensor:
    return paddle.linspace(start, end, steps, "float64").astype(dtype or result_dtype(1.0))


@_creates("randint")
def _randint(*args: Any, dtype: Any = None, **named: Any) -> Tensor:
    # `low` comes first, yet it is the one that may be left out.
    unnamed = [name for name in ("low", "high", "size") if name not in named]
    bound = dict(zip(unnamed[len(unnamed) - len(args) :], args, strict=True))
    return _random_integers(**bound, **named, dtype=dtype or "int64")


def _random_integers(*, low: int = 0, high: int, size: Any, dtype: Any) -> Tensor:
    check_fits("randint", dtype, low, high - 1)
    return paddle.randint(low, high, size).astype(dtype)


@_creates("randperm")
def _randperm(n: int, *, dtype: Any = None) -> Tensor:
    check_fits("randperm", dtype or "int64", n - 1)
    return paddle.randperm(n).astype(dtype or "int64")


@_creates("normal")
def _normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, *, dtype: Any = None) -> Tensor:
    if ops.to_tensor(std).less_than(0).any():
        raise RuntimeError("normal: std must not be negative")
    if size is None:
        if dtype is not None:
            raise TypeError("normal: dtype goes with size; otherwise mean and std decide it")
        return paddle.normal(mean, std).detach()
    scaled: Tensor = paddle.randn(size, dtype) * std + mean
    return scaled


@define("copy_", function=False)
def _copy(input: Tensor, src: Any) -> Tensor:
    assign(input, ..., src)
    return made_by("CopyBackwards", input)


@define("fill_", function=False)
def _fill(input: Tensor, value: Any) -> Tensor:
    return made_by("FillBackward2", _copy(input, value))


@define("zero_", function=False)
def _zero(input: Tensor) -> Tensor:
    return made_by("ZeroBackward0", _copy(input, 0))


@define("uniform_", function=False)
def _uniform(input: Tensor, low: float = 0, high: float = 1) -> Tensor:
    if low > high:
        raise RuntimeError(f"uniform_: the range must not run backwards, got {low} to {high}")
    # Paddle narrows the bounds to float32.
    if input.dtype is paddle.float64:
        return _copy(input, paddle.rand(input.shape, input.dtype) * (high - low) + low)
    return _copy(input, paddle.uniform(input.shape, input.dtype, low, high))


@define("normal_", function=False)
def _fill_normal(input: Tensor, mean: float = 0, std: float = 1) -> Tensor:
    return _copy(input, _normal(mean, std, input.shape, dtype=input.dtype))
