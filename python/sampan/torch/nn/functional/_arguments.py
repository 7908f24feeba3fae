"""PyTorch's conventions for arguments, which several families of functions share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import Lifted, lift, made_by

Ints = int | Sequence[int]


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


def per_axis(op: str, name: str, given: Ints, rank: int) -> Sequence[int]:
    """One number for each of `rank` axes, from one for all or one for each."""
    if not isinstance(given, (tuple, list)):
        return (given,) * rank  # type: ignore[return-value]
    if len(given) not in (1, rank):
        raise RuntimeError(f"{op}: {name} needs one number or {rank}, got {given}")
    return given * (rank // len(given))


def spatial_sizes(op: str, input: Tensor, rank: int) -> tuple[list[int], bool]:
    """The sizes of the last `rank` axes, and whether a batch comes before the channels."""
    shape = ops.shape_of(input)
    if not rank < len(shape) <= rank + 2:
        raise RuntimeError(
            f"{op}: expected a {rank + 1}D (unbatched) or {rank + 2}D (batched) input, "
            f"got the shape {shape}"
        )
    return shape[-rank:], len(shape) > rank + 1


def on_batch(op: Callable[..., Any], is_batched: bool, input: Tensor, *rest: Any) -> Any:
    """Calls an op that needs a batch, for which a lone item becomes a batch of one."""
    if is_batched:
        return op(input, *rest)
    result = op(ops.unsqueeze(input, 0), *rest)
    if isinstance(result, Tensor):
        return made_by("SqueezeBackward1", ops.squeeze(result, 0))
    return tuple(ops.squeeze(part, 0) for part in result)
