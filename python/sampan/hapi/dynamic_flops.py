"""Counts operations by Paddle's conventions, in which a multiply and its add are one."""

import math
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from sampan import nn
from sampan._generated import ops
from sampan._modules.missing import as_users_spell
from sampan._tensor import Tensor
from sampan.hapi._batches import fields_of
from sampan.hapi._watching import watching

_HEADS = ("Layer Name", "Input Shape", "Output Shape", "Params", "Flops")


def _convolution(layer: Any, x: Tensor, y: Tensor) -> int:
    weights_per_output = layer.weight.size // layer._out_channels
    return int(y.size * (weights_per_output + (layer.bias is not None)))


def _adaptive_mean(layer: Any, x: Tensor, y: Tensor) -> int:
    window = math.prod(a // b for a, b in zip(x.shape[2:], y.shape[2:], strict=True))
    return y.size * (window + 1)


_RULES: dict[str, Callable[[Any, Tensor, Tensor], int]] = {
    r"Conv\dD(Transpose)?": _convolution,
    r"Linear": lambda layer, x, y: layer.weight.shape[0] * y.size,
    r"BatchNorm(2D)?": lambda layer, x, y: 2 * x.size,
    r"LeakyReLU|AvgPool\dD": lambda layer, x, y: y.size,
    r"AdaptiveAvgPool\dD": _adaptive_mean,
    r"ReLU6?|Dropout": lambda layer, x, y: 0,
}


def _public_home(kind: type) -> str:
    """The module in which Paddle has a layer that Sampan may define in a private one."""
    homes = (sys.modules[kind.__module__], nn.layer.common, nn.layer.norm)
    public = (m for m in homes if "._" not in m.__name__ and hasattr(m, kind.__name__))
    return as_users_spell(next(public, nn).__name__)


def _counter(kind: type, custom_ops: dict[type, Any]) -> Callable[..., object]:
    """The hook that adds to a layer's `total_ops`. It says which one it chose."""
    is_own = kind.__module__.startswith("sampan.")
    module = _public_home(kind) if is_own else kind.__module__
    shown = f"<class '{module}.{kind.__qualname__}'>"
    if kind in custom_ops:
        print(f"Customize Function has been applied to {shown}")
        return custom_ops[kind]  # type: ignore[no-any-return]
    rule = next(
        (r for key, r in _RULES.items() if is_own and re.fullmatch(key, kind.__name__)), None
    )
    if rule is None:
        print(f"Cannot find suitable count function for {shown}. Treat it as zero FLOPs.")
    else:
        print(f"{shown}'s flops has been counted")

    def count(layer: Any, inputs: Sequence[Tensor], output: Tensor) -> None:
        layer.total_ops += rule(layer, inputs[0], output) if rule else 0

    return count


def flops(
    net: nn.Layer,
    input_size: Sequence[int],
    custom_ops: dict[type, Callable[..., None]] | None = None,
    print_detail: bool = False,
) -> int:
    """The operations in one call. A custom hook takes (layer, inputs, output), and adds to
    `layer.total_ops`."""
    if not isinstance(net, nn.Layer):
        raise TypeError(f"flops: expected a layer, got {type(net).__name__}")
    x = ops.randn(input_size)
    leaves: list[Any] = [m for m in net.sublayers(include_self=True) if not m.sublayers()]
    counters = {kind: _counter(kind, custom_ops or {}) for kind in dict.fromkeys(map(type, leaves))}
    shapes: dict[int, list[list[int]]] = {}

    def note(layer: nn.Layer, inputs: Any, output: Any) -> None:
        counters[type(layer)](layer, inputs, output)
        shapes[id(layer)] = [_first_shape(inputs), _first_shape(output)]

    with ExitStack() as undo, watching(net, leaves, note):
        for leaf in leaves:
            leaf.register_buffer("total_ops", ops.zeros([1], "int64"))
            undo.callback(delattr, leaf, "total_ops")
        net(x)
        rows: list[tuple[Any, ...]] = [
            (m.full_name(), *shapes[id(m)], sum(p.size for p in m.parameters()), int(m.total_ops))
            for m in leaves
            if id(m) in shapes
        ]
    if print_detail:
        print(_table(rows))
    parameters, total = (sum(row[column] for row in rows) for column in (-2, -1))
    print(f"Total Flops: {total}     Total Params: {parameters}")
    return int(total)


def _first_shape(value: Any) -> list[int]:
    return next((list(x.shape) for x in fields_of(value) if isinstance(x, Tensor)), [])


def _table(rows: list[tuple[Any, ...]]) -> str:
    cells = [list(map(str, row)) for row in (_HEADS, *rows)]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    head, *body = (f"|{'|'.join(map(str.center, row, widths))}|" for row in cells)
    rule = f"+{'+'.join('-' * width for width in widths)}+"
    return "\n".join([rule, head, rule, *body, rule])
