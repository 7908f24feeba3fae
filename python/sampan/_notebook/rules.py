"""For each `flow` of an op, which elements of the operands make each element of the result."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sampan._generated import ops
from sampan._notebook.grids import WHOLE, flat_values
from sampan._notebook.recorder import UNKNOWN, Step, steps_in
from sampan._tensor import Tensor

#: For each element of a result, some elements of an operand. All are counted in row-major order.
Links = Sequence[Sequence[int]]
Traced = list[tuple[Step, Links]]


def _restored(argument: Any, tensor_for: Callable[[Step], Tensor]) -> Any:
    if argument is UNKNOWN:
        raise ValueError("an argument was not kept")
    if isinstance(argument, list):
        return [_restored(item, tensor_for) for item in argument]
    return tensor_for(argument) if isinstance(argument, Step) else argument


def _actual(argument: Any) -> Any:
    return _restored(argument, lambda step: step.state.tensor())


def _replay(op: Callable[..., Any], arguments: dict[str, Any], output: int) -> Tensor:
    result = op(**arguments)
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
    assert step.op
    moved = step.op.flowing or [next(iter(step.arguments))]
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
    landed = flat_values(_replay(step.op.function, arguments, step.output))
    traced: Traced = [
        (operand, [(n - first,) if 0 <= n - first < operand.size else () for n in landed])
        for operand, first in firsts.items()
    ]
    if step.op.flow == "choice":
        deciders = steps_in([value for name, value in step.arguments.items() if name not in moved])
        traced += [_aligned(decider, step) for decider in deciders]
    return traced


def _ordering(step: Step) -> Traced:
    """A value and its position both lead to the element that was picked."""
    x, arguments = step.arguments["x"], {k: _actual(v) for k, v in step.arguments.items()}
    positions = _replay(ops.topk if "k" in arguments else ops.argsort, arguments, 1)
    axis = -1 if arguments["axis"] is None else int(arguments["axis"])
    picked = ops.take_along_axis(_numbered(x), positions, axis, False)
    return [(x, [(i,) for i in flat_values(picked)])]


def _lanes(step: Step) -> list[list[int]]:
    """The elements of `x`, in groups that differ only along the op's axes."""
    x = step.arguments["x"]
    axis = _actual(step.arguments.get("axis", step.arguments.get("dim")))
    if axis is None and "k" in step.arguments:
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


def _within_lanes(step: Step, is_scan: bool) -> Traced:
    """A scan reaches back to the start of its lane, and a softmax to both ends."""
    links: list[Sequence[int]] = [()] * step.size
    for lane in _lanes(step):
        # Along one axis the numbers are evenly spaced, and a range costs nothing to hold.
        whole = range(lane[0], lane[-1] + 1, lane[1] - lane[0] if len(lane) > 1 else 1)
        for reached, i in enumerate(lane, 1):
            links[i] = whole[:reached] if is_scan else whole
    return [(step.arguments["x"], links)]


def _vectors(matrices: Sequence[int], are_rows: bool) -> list[range]:
    """The rows or the columns of the first matrix."""
    rows, columns = matrices[-2:]
    if are_rows:
        return [range(i * columns, (i + 1) * columns) for i in range(rows)]
    return [range(j, rows * columns, columns) for j in range(columns)]


def _product(step: Step, is_outer: bool) -> Traced:
    x, y = list(step.arguments.values())[:2]
    left = x.shape if len(x.shape) > 1 else [1, x.size]
    right = y.shape if len(y.shape) > 1 else [y.size, 1]
    if is_outer:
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


#: The recorder sees to the other flows: a `source` starts a story whatever it was given, `backward`
#: changes gradients, and a `custom` op has the name that it is given.
RULES: dict[str, Callable[[Step], Traced]] = {
    "elementwise": _elementwise,
    "move": _move,
    "choice": _move,
    "ordering": _ordering,
    "reduction": _reduction,
    "scan": partial(_within_lanes, is_scan=True),
    "lane": partial(_within_lanes, is_scan=False),
    "product": partial(_product, is_outer=False),
    "outer": partial(_product, is_outer=True),
    "dot": _dot,
}


def trace(step: Step) -> Traced | None:
    """None wherever there is doubt, since a wrong highlight is worse than none."""
    rule = RULES.get(step.op.flow) if step.op else None
    if rule is None or not all(0 < x.size <= WHOLE for x in (step, *step.inputs)):
        return None
    if step.arguments.get("inplace") or any(x is UNKNOWN for x in step.arguments.values()):
        return None
    try:
        traced = rule(step)
    except Exception:
        return None
    return traced if all(len(links) == step.size for _, links in traced) else None
