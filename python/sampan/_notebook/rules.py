"""For each family of ops, which elements of the operands make each element of the result."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from sampan._generated import ops
from sampan._notebook.grids import WHOLE, flat_values
from sampan._notebook.recorder import UNKNOWN, Step, steps_in
from sampan._tensor import Tensor

#: For each element of a result, some elements of an operand. All are counted in row-major order.
Links = Sequence[Sequence[int]]
Traced = list[tuple[Step, Links]]

ARITHMETIC = str.split("""
    add subtract multiply divide floor_divide remainder pow maximum minimum fmax fmin heaviside gcd
    lcm atan2 hypot logaddexp copysign nextafter ldexp equal not_equal less_than less_equal
    greater_than greater_equal logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor
    bitwise_left_shift bitwise_right_shift where
""")
_ELEMENTWISE = str.split("""
    abs acos acosh angle asin asinh astype atan atanh bitwise_not cast ceil celu clip clone complex
    conj contiguous cos cosh deg2rad detach digamma elu erf erfinv exp expm1 floor frac gelu
    hardshrink hardsigmoid hardswish hardtanh imag isclose isfinite isinf isnan isneginf isposinf
    leaky_relu lerp lgamma log log10 log1p log2 log_sigmoid logical_not logit mish nan_to_num neg
    positive rad2deg real reciprocal relu relu6 round rsqrt scale selu sigmoid sign signbit silu sin
    sinc sinh softplus softshrink softsign sqrt square square_error_cost swish tan tanh tanhshrink
    trunc
""")
_REDUCTIONS = str.split("""
    all any argmax argmin count_nonzero logsumexp matrix_norm max mean median min nanmean nanmedian
    nansum norm prod stddev sum var vector_norm
""")
#: These only move the elements of their first argument.
_MOVES = str.split("""
    atleast_1d atleast_2d atleast_3d broadcast_tensors chunk column_stack concat crop diag_embed
    diagflat diagonal dsplit dstack expand expand_as flatten flip gather gather_nd hsplit hstack
    index index_sample index_select masked_select matrix_transpose meshgrid moveaxis narrow permute
    ravel repeat repeat_interleave reshape roll rot90 slice split split_with_sizes squeeze stack
    strided_slice swapaxes t take take_along_axis tensor_split tile transpose tril triu unbind
    unflatten unfold unsqueeze unstack view view_as vsplit vstack
""")
#: These choose between the elements of two arguments, of which either may be a number.
_CHOICES = {
    "diag": ("x", "padding_value"),
    "masked_fill": ("x", "value"),
    "pad": ("x", "value"),
    "where": ("x", "y"),
}


def _restored(argument: Any, tensor_for: Callable[[Step], Tensor]) -> Any:
    if argument is UNKNOWN:
        raise ValueError("an argument was not kept")
    if isinstance(argument, list):
        return [_restored(item, tensor_for) for item in argument]
    return tensor_for(argument) if isinstance(argument, Step) else argument


def _actual(argument: Any) -> Any:
    return _restored(argument, lambda step: step.state.tensor())


def _replay(op: str, arguments: dict[str, Any], output: int) -> Tensor:
    result = getattr(ops, op)(**arguments)
    tensor: Tensor = result if isinstance(result, Tensor) else result[output]
    return tensor


def _numbered(step: Step, first: int = 0) -> Tensor:
    return ops.reshape(ops.arange(first, first + step.size, 1, "int64"), step.shape)


def _spread(shape: Sequence[int], onto: Sequence[int]) -> list[int]:
    """The element of `shape` that broadcasting puts at each position of `onto`."""
    if math.prod(shape) == 1:
        return [0] * math.prod(onto)
    numbers = ops.reshape(ops.arange(0, math.prod(shape), 1, "int64"), shape)
    return flat_values(ops.expand(numbers, onto))


def _aligned(operand: Step, result: Step) -> tuple[Step, Links]:
    return operand, [(i,) for i in _spread(operand.shape, result.shape)]


def _elementwise(step: Step) -> Traced:
    return [_aligned(operand, step) for operand in step.inputs]


def _move(step: Step) -> Traced:
    """Runs the op again on tensors in which every element is a number of its own, from 1."""
    moved = _CHOICES.get(step.op) or (next(iter(step.arguments)),)
    firsts, following = {}, 1
    for operand in dict.fromkeys(steps_in([step.arguments[name] for name in moved])):
        firsts[operand], following = following, following + operand.size

    def numbered(argument: Any) -> Any:
        if isinstance(argument, list) and steps_in(argument):
            return [numbered(item) for item in argument]
        if isinstance(argument, Step):
            return _numbered(argument, firsts[argument])
        if isinstance(argument, (int, float, complex)):
            return 0
        raise ValueError("only the elements of tensors can be followed")

    arguments = {k: numbered(v) if k in moved else _actual(v) for k, v in step.arguments.items()}
    landed = flat_values(_replay(step.op, arguments, step.output))
    traced: Traced = [
        (operand, [(n - first,) if 0 <= n - first < operand.size else () for n in landed])
        for operand, first in firsts.items()
    ]
    if step.op in ("where", "masked_fill"):
        deciders = steps_in([step.arguments.get("condition"), step.arguments.get("mask")])
        traced += [_aligned(decider, step) for decider in deciders]
    return traced


def _ordering(step: Step) -> Traced:
    """A value and its position both lead to the element that was picked."""
    x, arguments = step.arguments["x"], {k: _actual(v) for k, v in step.arguments.items()}
    positions = _replay("topk" if step.op == "topk" else "argsort", arguments, 1)
    axis = -1 if arguments["axis"] is None else int(arguments["axis"])
    picked = ops.take_along_axis(_numbered(x), positions, axis, False)
    return [(x, [(i,) for i in flat_values(picked)])]


def _lanes(step: Step) -> list[list[int]]:
    """The elements of `x`, in groups that differ only along the op's axes."""
    x = step.arguments["x"]
    axis = _actual(step.arguments.get("axis", step.arguments.get("dim")))
    if axis is None and step.op == "kthvalue":
        axis = -1
    given = flat_values(axis) if isinstance(axis, Tensor) else axis
    if given is None or given == [] or x.size == 1:
        return [list(range(x.size))]
    along = sorted({int(i) % len(x.shape) for i in (given if isinstance(given, list) else [given])})
    across = [i for i in range(len(x.shape)) if i not in along]
    numbers = flat_values(ops.transpose(_numbered(x), across + along))
    length = math.prod(x.shape[i] for i in along)
    return [numbers[i : i + length] for i in range(0, x.size, length)]


def _reduction(step: Step) -> Traced:
    return [(step.arguments["x"], _lanes(step))]


def _within_lanes(step: Step) -> Traced:
    """A scan reaches back to the start of its lane, and a softmax to both ends."""
    links: list[Sequence[int]] = [()] * step.size
    for lane in _lanes(step):
        # Along one axis the numbers are evenly spaced, and a range costs nothing to hold.
        whole = range(lane[0], lane[-1] + 1, lane[1] - lane[0] if len(lane) > 1 else 1)
        for reached, i in enumerate(lane, 1):
            links[i] = whole if "softmax" in step.op else whole[:reached]
    return [(step.arguments["x"], links)]


def _vectors(matrices: Sequence[int], are_rows: bool) -> list[range]:
    """The rows or the columns of the first matrix."""
    rows, columns = matrices[-2:]
    if are_rows:
        return [range(i * columns, (i + 1) * columns) for i in range(rows)]
    return [range(j, rows * columns, columns) for j in range(columns)]


def _product(step: Step) -> Traced:
    x, y = list(step.arguments.values())[:2]
    left = x.shape if len(x.shape) > 1 else [1, x.size]
    right = y.shape if len(y.shape) > 1 else [y.size, 1]
    if step.op == "outer":
        left, right = [x.size, 1], [1, y.size]
    rows = _vectors(left, not (step.arguments.get("transpose_x") and len(x.shape) > 1))
    columns = _vectors(right, bool(step.arguments.get("transpose_y") and len(y.shape) > 1))
    batch = ops.broadcast_shape(left[:-2], right[:-2])

    def in_each_matrix(shape: Sequence[int], vectors: list[range]) -> Links:
        starts = [i * shape[-2] * shape[-1] for i in _spread(shape[:-2], batch)]
        return [range(at + v.start, at + v.stop, v.step) for at in starts for v in vectors]

    return [
        (x, in_each_matrix(left, [row for row in rows for _ in columns])),
        (y, in_each_matrix(right, columns * len(rows))),
        *(_aligned(bias, step) for bias in steps_in(step.arguments.get("bias"))),
    ]


def _dot(step: Step) -> Traced:
    rows = [_vectors([x.size // x.shape[-1], x.shape[-1]], True) for x in step.inputs]
    return list(zip(step.inputs, rows, strict=True))


RULES: dict[str, Callable[[Step], Traced]] = {
    **dict.fromkeys((*ARITHMETIC, *_ELEMENTWISE), _elementwise),
    **dict.fromkeys((*_MOVES, *_CHOICES), _move),
    **dict.fromkeys(("argsort", "sort", "topk"), _ordering),
    **dict.fromkeys((*_REDUCTIONS, "kthvalue", "mode"), _reduction),
    **dict.fromkeys(("cummax", "cummin", "cumprod", "cumsum", "logcumsumexp"), _within_lanes),
    **dict.fromkeys(("log_softmax", "softmax"), _within_lanes),
    **dict.fromkeys(("bmm", "linear", "matmul", "mm", "mv", "outer"), _product),
    "dot": _dot,
}


def trace(step: Step) -> Traced | None:
    """None wherever there is doubt, since a wrong highlight is worse than none."""
    if step.op not in RULES or not all(0 < x.size <= WHOLE for x in (step, *step.inputs)):
        return None
    if step.arguments.get("inplace") or any(x is UNKNOWN for x in step.arguments.values()):
        return None
    try:
        traced = RULES[step.op](step)
    except Exception:
        return None
    return traced if all(len(links) == step.size for _, links in traced) else None
