"""A loaded model as a layer."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import IO, Any, NamedTuple, NoReturn

from sampan._bridge.dtype import DType
from sampan._bridge.place import moved
from sampan._files.atomic import replacing
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import from_data
from sampan.nn._parameter import Parameter
from sampan.nn.layer.layers import Layer


class Port(NamedTuple):
    """An input or an output. An open axis is -1, and what the file does not say is None."""

    name: str
    dtype: DType | None
    shape: list[int] | None


class _Graph:
    """Holds the core's handle, which a layer would take for a buffer, and move or copy."""

    def __init__(self, handle: Tensor, weight_names: list[str]) -> None:
        self.handle = handle
        self.weight_names = weight_names

    def __deepcopy__(self, memo: object) -> _Graph:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a loaded model cannot be pickled; use its save or its state_dict")


class TranslatedLayer(Layer):
    """A model from a file. Its parameters have the names that they have there."""

    def __init__(self, handle: Tensor, weights: list[tuple[str, Tensor, bool]]) -> None:
        super().__init__()
        self._graph = _Graph(handle, [])
        self._open(handle, weights)
        self.eval()

    def _open(self, handle: Tensor, weights: list[tuple[str, Tensor, bool]]) -> None:
        """Takes on a graph. The weights that it holds already stay the same objects."""
        names = [name for name, _, _ in weights]
        for name in set(self._graph.weight_names) - set(names):
            delattr(self, name)
        self._graph = _Graph(handle, names)
        inputs, outputs, values, metadata = ops.describe_model(handle)
        self.inputs = [Port(*port) for port in inputs]
        self.outputs = [Port(*port) for port in outputs]
        #: The operator of each value that it computes, in order.
        self.values: dict[str, str] = dict(values)
        self.metadata: dict[str, str] = dict(metadata)
        # A file's names may have dots, which add_parameter and register_buffer refuse.
        for name, value, is_parameter in weights:
            if self._table_with(name):
                continue
            if is_parameter:
                self._parameters[name] = Parameter(moved(value))
            else:
                self._buffers[name] = moved(value)

    def _quantized(self, bits: int) -> Any:
        """The arguments of `_open` for `nn.utils.quantize`, or None."""
        return ops.quantize_model(self._graph.handle, self._weights(), bits)

    def forward(self, /, *inputs: Any, **named: Any) -> Any:
        """Its one output, or a list of them in the file's order."""
        outputs = ops.run_model(
            self._graph.handle,
            self._weights(),
            [_as_tensor(x) for x in inputs],
            [(name, _as_tensor(x)) for name, x in named.items()],
        )
        return outputs[0] if len(outputs) == 1 else outputs

    def cut(self, *outputs: str) -> TranslatedLayer:
        """A copy whose outputs are these `values`, with only the weights that they need."""
        return TranslatedLayer(*ops.cut_model(self._graph.handle, self._weights(), outputs))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as ONNX, with its present weights. Above 2 GB those go in `path` + ".data"."""
        write_files(path, partial(ops.save_model, self._graph.handle, self._weights()))

    def extra_repr(self) -> str:
        inputs, outputs = ([port.name for port in ports] for ports in (self.inputs, self.outputs))
        return f"inputs={inputs}, outputs={outputs}"

    def _weights(self) -> list[Any]:
        held = {**self._buffers, **self._parameters}
        return [held[name] for name in self._graph.weight_names]


def write_files(path: str | os.PathLike[str], files_for: Callable[[str], Any]) -> None:
    """`files_for` gives the tensors in a model's file and in its data's, for that one's name."""
    beside = f"{os.fspath(path)}.data"
    model, external = files_for(os.path.basename(beside))
    with replacing(path) as file:
        _write_elements(file, model)
        if external:
            with replacing(beside) as data:
                _write_elements(data, external)


def _write_elements(file: IO[bytes], tensors: list[Tensor]) -> None:
    for x in tensors:
        file.writelines(Stream.of_tensor(x).pieces())


def _as_tensor(x: object) -> Tensor:
    return x if isinstance(x, Tensor) else from_data(x, None)
