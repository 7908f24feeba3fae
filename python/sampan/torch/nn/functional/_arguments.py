"""PyTorch's conventions for arguments, which several families of functions share."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import Lifted, lift, made_by

Ints = int | Sequence[int]
Function = TypeVar("Function", bound=Callable[..., Any])


def lifted(node: str | None = None) -> Callable[[Callable[..., Any]], Lifted]:
    """`lift` as a decorator."""
    return partial(lift, node=node)


def named(name: str, body: Callable[..., Any], node: str | None = None) -> Lifted:
    """`lift` of one member of a family of functions that share their code."""
    body.__name__ = body.__qualname__ = name
    return lift(body, node)


def apply(node: str, op: Callable[..., Tensor], inplace: bool, input: Tensor, *rest: Any) -> Tensor:
    """The result of `op`, which is written into `input` if `inplace` is set."""
    if not inplace:
        return made_by(node, op(input, *rest))
    # The gradient may need the elements that are about to be replaced.
    ops.write_out(input, op(input if ops.stop_gradient(input) else ops.clone(input), *rest))
    return made_by(node, input)


def cached(check: Function) -> Function:
    """For the checks of sizes and settings, which a layer repeats at every step."""
    remembered = lru_cache(256)(check)

    def call(*args: Any) -> Any:
        try:
            return remembered(*args)
        except TypeError:  # A list cannot be a key.
            return check(*args)

    return cast(Function, call)


def shape_of(op: str, x: Tensor) -> list[int]:
    if not isinstance(x, Tensor):
        raise TypeError(f"{op}: expected a tensor, got {type(x).__name__}")
    return ops.shape_of(x)


def check_same_dtype(op: str, input: Tensor, weight: Tensor) -> None:
    """Says in PyTorch's terms why a call failed, if this is why."""
    if input.dtype is not weight.dtype:
        raise RuntimeError(
            f"{op}: the input and the weight must have the same dtype, got {input.dtype.value} "
            f"and {weight.dtype.value}; cast one of them with `to`"
        ) from None


def per_axis(op: str, name: str, given: Ints, rank: int) -> Sequence[int]:
    """One number for each of `rank` axes, from one for all or one for each."""
    if not isinstance(given, (tuple, list)):
        return (given,) * rank  # type: ignore[return-value]
    if len(given) not in (1, rank):
        raise RuntimeError(f"{op}: {name} needs one number or {rank}, got {given}")
    return given * (rank // len(given))


def spatial_sizes(op: str, input: Tensor, rank: int) -> tuple[tuple[int, ...], bool]:
    """The sizes of the last `rank` axes, and whether a batch comes before the channels."""
    shape = shape_of(op, input)
    if not rank < len(shape) <= rank + 2:
        raise RuntimeError(
            f"{op}: expected a {rank + 1}D (unbatched) or {rank + 2}D (batched) input, "
            f"got the shape {shape}"
        )
    return tuple(shape[-rank:]), len(shape) > rank + 1


def on_batch(op: Callable[..., Any], is_batched: bool, input: Tensor, *rest: Any) -> Any:
    """Calls an op that needs a batch, for which a lone item becomes a batch of one."""
    if is_batched:
        return op(input, *rest)
    result = op(ops.unsqueeze(input, 0), *rest)
    if isinstance(result, Tensor):
        return ops.squeeze(result, 0)
    return tuple(ops.squeeze(part, 0) for part in result)
