"""New tensors of random numbers, and the methods that refill one with them."""

from collections.abc import Callable, Sequence
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._bridge.place import making_on
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.torch._creation import Body, copy_into, creates, define_sized
from sampan.torch._lifting import define, is_inexact, made_by, node_name
from sampan.torch._promotion import check_fits, promote
from sampan.torch._types import DTYPES
from sampan.torch.random import draws


def _rand(shape: Sequence[int], dtype: Any) -> Tensor:
    """Random floats, spread evenly from 0 up to 1."""
    # Paddle draws all real parts first, and PyTorch both parts of each number in turn.
    if dtype is not None and (its := DTYPES[as_dtype(dtype).value]).is_complex:
        return ops.as_complex(ops.rand([*shape, 2], its.to_real()))
    return ops.rand(shape, dtype)


define_sized("rand", _rand, draws)
define_sized("randn", ops.randn, draws)


def in_memory_order(x: Tensor, draw: Callable[[Tensor], Tensor]) -> Tensor:
    """`draw(x)`, with the axes in the order of memory, which is how PyTorch fills a tensor."""
    if ops.is_contiguous(x):
        return draw(x)
    strides = x.strides
    order = sorted(range(len(strides)), key=lambda axis: -strides[axis])
    return ops.transpose(draw(ops.transpose(x, order)), [*map(order.index, range(len(order)))])


def _named(args: tuple[Any, ...], named: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """The arguments by name, where the first of `names` is the one that may be left out."""
    unnamed = [name for name in names if name not in named]
    if len(args) > len(unnamed):
        raise TypeError(f"expected at most {', '.join(names)}, got {args} and {named}")
    return dict(zip(unnamed[len(unnamed) - len(args) :], args, strict=True)) | named


def _integers(*, low: int = 0, high: int, size: Any, dtype: Any) -> Tensor:
    check_fits("randint", dtype, low, high - 1)
    return ops.random_(ops.empty(size, "int64"), low, high).astype(dtype)


@creates("randint")
@draws
def _randint(*args: Any, dtype: Any = None, **named: Any) -> Tensor:
    return _integers(**_named(args, named, ("low", "high", "size")), dtype=dtype or "int64")


@creates("randint_like")
@draws
def _randint_like(input: Tensor, *args: Any, dtype: Any = None, **named: Any) -> Tensor:
    bounds = _named(args, named, ("low", "high"))
    return _integers(**bounds, size=input.shape, dtype=dtype or input.dtype)


@creates("randperm")
@draws
def _randperm(n: int, *, dtype: Any = None) -> Tensor:
    check_fits("randperm", dtype or "int64", n - 1)
    return paddle.randperm(n).astype(dtype or "int64")


def _check_spread(name: str, std: Any) -> None:
    if (std < 0).any() if isinstance(std, Tensor) else std < 0:
        raise RuntimeError(f"{name}: std must not be negative")


@creates("normal")
@draws
def _normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, *, dtype: Any = None) -> Tensor:
    _check_spread("normal", std)
    if size is not None:
        return ops.normal_(ops.empty(size, dtype), mean, std)
    if dtype is not None:
        raise TypeError("normal: dtype goes with size; otherwise mean and std decide it")
    if isinstance(mean, Tensor) and isinstance(std, Tensor):
        mean, std = paddle.broadcast_tensors(promote(mean, std))
    return paddle.normal(mean, std).detach()


@define("bernoulli")
@draws
def _bernoulli(input: Tensor, p: float | None = None) -> Tensor:
    if p is not None:
        return in_memory_order(input, lambda x: _coins(ops.zeros_like(x), p))
    try:
        return in_memory_order(input, ops.bernoulli)
    except IndexError as error:
        raise RuntimeError(*error.args) from None


@define("multinomial")
@draws
def _multinomial(input: Tensor, num_samples: int, replacement: bool = False) -> Tensor:
    return ops.multinomial(input, num_samples, replacement)


define("poisson", method=False)(draws(lambda input: ops.poisson(input)))
define("binomial", method=False)(
    draws(lambda count, prob: ops.binomial(count, prob).astype(count.dtype))
)


def _refills(name: str) -> Callable[[Body], Body]:
    """Defines a method from a body that fills a blank tensor."""

    def register(body: Body) -> Body:
        def refill(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            with making_on(ops.place_name(input)):
                drawn = in_memory_order(
                    input, lambda x: body(ops.empty(x.shape, x.dtype), *args, **kwargs)
                )
            return made_by(node_name(name), copy_into(input, drawn))

        define(name, function=False)(draws(refill))
        return body

    return register


def _as_floats(blank: Tensor) -> Tensor:
    return blank if is_inexact(blank) else ops.astype(blank, "float64")


@_refills("uniform_")
def _uniform(blank: Tensor, a: float = 0, b: float = 1, **bounds: float) -> Tensor:
    # The keywords are `from` and `to`, and Python reserves the first.
    low, high = bounds.pop("from", a), bounds.pop("to", b)
    if bounds:
        raise TypeError(f"uniform_: there is no argument {', '.join(bounds)}")
    if low > high:
        raise RuntimeError(f"uniform_: the range must not run backwards, got {low} to {high}")
    return ops.uniform_(blank, low, high)


@_refills("normal_")
def _fill_normal(blank: Tensor, mean: float = 0, std: float = 1) -> Tensor:
    _check_spread("normal_", std)
    return ops.normal_(blank, mean, std)


@_refills("random_")
def _random(blank: Tensor, *bounds: int, to: int | None = None) -> Tensor:
    given = bounds if to is None else (*bounds, to)
    if given:
        check_fits("random_", blank.dtype, given[-1] - 1, *given[:-1])
    return ops.random_(blank, *given)


@_refills("bernoulli_")
def _coins(blank: Tensor, p: Any = 0.5) -> Tensor:
    return ops.bernoulli_(_as_floats(blank), p).astype(blank.dtype)


_refills("exponential_")(lambda blank, lambd=1: ops.exponential_(blank, lambd))
_refills("log_normal_")(lambda blank, mean=1, std=2: ops.log_normal_(blank, mean, std))
_refills("cauchy_")(lambda blank, median=0, sigma=1: ops.cauchy_(blank, median, sigma))
_refills("geometric_")(lambda blank, p: ops.geometric_(_as_floats(blank), p).ceil())
