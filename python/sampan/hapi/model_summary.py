import math
from dataclasses import dataclass
from typing import Any

from sampan import nn
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import numpy_scalar
from sampan.hapi._batches import fields_of
from sampan.hapi._watching import watching
from sampan.nn.layer.rnn import RNNBase
from sampan.static import InputSpec

_COLUMNS = {"Layer (type)": 15, "Input Shape": 20, "Output Shape": 20, "Param #": 15}
#: The estimates count every element as float32.
_ELEMENTS_PER_MB = 2**20 / 4


@dataclass
class _Row:
    inputs: Any
    outputs: Any
    output_elements: int
    parameters: int


def summary(
    net: nn.Layer, input_size: Any = None, dtypes: Any = None, input: Any = None
) -> dict[str, int]:
    """Runs `net` on `input`, or on noise of `input_size`, and prints a row for each layer."""
    if input_size is None and input is None:
        raise ValueError("summary: give input_size or input")
    if input is None:
        sizes = [input_size] if _is_shape(input_size) else input_size
        arguments = _noise(sizes, dtypes)
    else:
        arguments = [input]
    rows: dict[str, _Row] = {}

    def note(layer: nn.Layer, inputs: Any, output: Any) -> None:
        number = layer.full_name().rpartition("_")[2]
        own = layer.parameters(include_sublayers=False)
        position = int(number) if number.isdigit() else len(rows)
        rows[f"{type(layer).__name__}-{position + 1}"] = _Row(
            _shapes(inputs, None),
            _shapes(output, []),
            _elements(output),
            sum(x.size for x in own),
        )

    with watching(net, [m for m in net.sublayers(include_self=True) if _has_row(m, net)], note):
        net(*arguments)
    # The rows leave out what the network holds itself, and repeat what its layers share.
    total = sum(x.size for x in net.parameters())
    trainable = sum(x.size for x in net.parameters() if not x.stop_gradient)
    print(_table(rows, total, trainable, _elements(arguments)))
    counts = {"total_params": total, "trainable_params": trainable}
    return {key: count and numpy_scalar(count) for key, count in counts.items()}


def _has_row(layer: nn.Layer, net: nn.Layer) -> bool:
    """Containers have none, but a recurrent layer, which lists its cells, holds their weights."""
    if isinstance(layer, RNNBase):
        return True
    is_whole = layer is net and bool(net.sublayers())
    return not is_whole and not isinstance(layer, (nn.Sequential, nn.LayerList))


def _is_shape(size: Any) -> bool:
    """Whether it describes one input. As in Paddle, a list always describes several."""
    if isinstance(size, tuple):
        return not any(isinstance(part, (list, tuple, InputSpec)) for part in size)
    return not isinstance(size, list)


def _noise(size: Any, dtype: Any) -> Any:
    if not _is_shape(size):
        dtypes = dtype if isinstance(dtype, (list, tuple)) else [dtype] * len(size)
        if len(dtypes) < len(size):
            raise ValueError(f"summary: got {len(size)} sizes and {len(dtypes)} dtypes")
        return list(map(_noise, size, dtypes))
    if isinstance(size, InputSpec):
        size, dtype = size.shape, dtype or size.dtype
    given = size if isinstance(size, tuple) else (size,)
    shape = [1 if n in (None, -1) else n for n in given]
    if given.count(None) + given.count(-1) > 1 or min(shape, default=1) < 1:
        raise ValueError(f"summary: sizes must be positive, but for one None or -1, got {size}")
    return ops.rand(shape).astype(dtype or "float32")


def _shapes(value: Any, otherwise: object) -> Any:
    if isinstance(value, (list, tuple)):
        return [_shapes(part, otherwise) for part in value]
    return list(value.shape) if isinstance(value, Tensor) else otherwise


def _elements(value: Any) -> int:
    return sum(math.prod(x.shape) for x in fields_of(value) if hasattr(x, "shape"))


def _table(rows: dict[str, _Row], total: int, trainable: int, input_elements: int) -> str:
    cells = [(name, str(r.inputs), str(r.outputs), f"{r.parameters:,}") for name, r in rows.items()]
    widths = [
        max([least, *(len(row[i]) for row in cells)]) for i, least in enumerate(_COLUMNS.values())
    ]
    head, *body = (" ".join(map("{:^{}}".format, row, widths)) for row in (_COLUMNS, *cells))
    sizes = {
        "Input size": input_elements,
        "Forward/backward pass size": 2 * sum(row.output_elements for row in rows.values()),
        "Params size": total,
    }
    sizes["Estimated Total Size"] = sum(sizes.values())
    counts = {"Total": total, "Trainable": trainable, "Non-trainable": total - trainable}
    thin, thick = (mark * (sum(widths) + 5) for mark in "-=")
    lines = [thin, head, thick, *body, thick]
    lines += [*(f"{key} params: {count:,}" for key, count in counts.items()), thin]
    lines += [*(f"{key} (MB): {n / _ELEMENTS_PER_MB:.2f}" for key, n in sizes.items()), thin]
    return "\n".join([*lines, ""])
