"""Models in ONNX's format, by the exporter of `paddle.onnx.export`."""

import os
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import IO, Any

from sampan._export import tracing
from sampan._export.renaming import renamed
from sampan._export.specs import argument_names
from sampan._files.atomic import replacing
from sampan._files.stream import Stream
from sampan.static import InputSpec
from sampan.torch._lifting import unwrap, wrap
from sampan.torch._nests import filled, leaves
from sampan.torch._tensor import Tensor
from sampan.torch.export import Dim
from sampan.torch.nn import Module

__all__ = ["ONNXProgram", "TrainingMode", "export"]

Destination = str | os.PathLike[str] | IO[bytes]
#: The open axes of a tensor. Those without a name have a `Dim` with an empty one.
Axes = dict[int, Dim]


class TrainingMode(Enum):
    EVAL = 0
    PRESERVE = 1
    TRAINING = 2


class ONNXProgram:
    """An exported model."""

    def __init__(self, model: bytes) -> None:
        self._model = model

    def save(self, destination: Destination) -> None:
        if not isinstance(destination, (str, os.PathLike)):
            destination.write(self._model)
            return
        with replacing(destination) as file:
            file.write(self._model)


def export(
    model: Module,
    args: Any = (),
    f: Destination | None = None,
    *,
    kwargs: dict[str, Any] | None = None,
    verbose: bool | None = None,
    input_names: Sequence[str] | None = None,
    output_names: Sequence[str] | None = None,
    opset_version: int | None = None,
    dynamo: bool = True,
    external_data: bool = True,
    dynamic_shapes: Any = None,
    optimize: bool = True,
    export_params: bool = True,
    keep_initializers_as_inputs: bool | None = False,
    dynamic_axes: Mapping[str, Any] | None = None,
    training: TrainingMode = TrainingMode.EVAL,
    do_constant_folding: bool = True,
) -> ONNXProgram:
    """Traces `model` in eval mode, for inputs of the shapes and dtypes in `args` and `kwargs`.

    There is one exporter, which prints nothing, folds constants and keeps the weights in the file.
    So `dynamo`, `verbose`, `optimize`, `do_constant_folding` and `external_data` change nothing.
    """
    if not isinstance(model, Module):
        raise TypeError(f"onnx.export: model must be a Module, got {type(model).__name__}")
    if training is TrainingMode.TRAINING or (training is TrainingMode.PRESERVE and model.training):
        raise NotImplementedError("onnx.export: a model is exported only in eval mode")
    if not export_params or keep_initializers_as_inputs:
        raise NotImplementedError("onnx.export: the weights are always in the file, and no inputs")
    tracing.check_opset(opset_version or tracing.OPSET)
    args, kwargs = args if isinstance(args, tuple) else (args,), kwargs or {}
    if not dynamo and not kwargs and args and isinstance(args[-1], dict):
        args, kwargs = args[:-1], args[-1]  # The rule of PyTorch's older exporter.
    known = dict(enumerate(argument_names(model)))
    arguments = {known.get(i, f"args_{i}"): arg for i, arg in enumerate(args)} | kwargs
    inputs = _inputs(arguments, input_names or (), dynamic_shapes)
    labels = {name: _axes(name, x, dynamic_axes) or axes for name, (x, axes) in inputs.items()}
    outputs: list[Any] = []

    def forward(*tensors: Any) -> Any:
        unused = iter(wrap(tensors))
        given = (next(unused) if isinstance(x, Tensor) else x for x in leaves([args, kwargs]))
        own_args, own_kwargs = filled([args, kwargs], given)
        found = [y for y in leaves(model(*own_args, **own_kwargs)) if y is not None]
        outputs[:] = found
        return unwrap(found)

    tracer = tracing.Tracer("onnx.export", forward, model, True, Tensor)
    state = {name: unwrap(x) for name, x in model.state_dict(keep_vars=True).items()}
    data = _traced(tracer, state, {name: (x, labels[name]) for name, (x, _) in inputs.items()})
    old = [f"output_{i}" for i in range(len(outputs))]
    new = _names("output_names", output_names or (), old)
    if taken := {*new} & {*inputs, *state} or {name for name in new if name.startswith("/")}:
        raise ValueError(f"onnx.export: the output name {taken.pop()} is taken")
    labels |= {name: _axes(name, y, dynamic_axes) for name, y in zip(new, outputs, strict=True)}
    if unknown := (dynamic_axes or {}).keys() - labels.keys():
        raise ValueError(f"onnx.export: dynamic_axes names {[*unknown]}, but there are {[*labels]}")
    axes = {k: {n: d.__name__ for n, d in own.items() if d.__name__} for k, own in labels.items()}
    program = ONNXProgram(renamed(data, dict(zip(old, new, strict=True)), axes))
    if f is not None:
        program.save(f)
    return program


def _traced(tracer: tracing.Tracer, state: Any, inputs: dict[str, tuple[Any, Axes]]) -> bytes:
    """`Dim.AUTO` is first tried as open, and then all such axes as fixed."""
    specs = [
        InputSpec([None if i in axes else n for i, n in enumerate(x.shape)], x.dtype, name)
        for name, (x, axes) in inputs.items()
    ]
    try:
        with tracer.tracing(specs, {}, state) as files_for:
            pieces, external = files_for("weights.data")
    except ValueError:
        certain = {
            name: (x, {i: dim for i, dim in axes.items() if dim is not Dim.AUTO})
            for name, (x, axes) in inputs.items()
        }
        if all(len(certain[name][1]) == len(axes) for name, (_, axes) in inputs.items()):
            raise
        return _traced(tracer, state, certain)
    if external:
        raise NotImplementedError("onnx.export: the model must be smaller than 2 GB")
    return b"".join(piece for x in pieces for piece in Stream.of_tensor(x).pieces())


def _names(what: str, given: Sequence[str], defaults: list[str]) -> list[str]:
    names = [*given, *defaults[len(given) :]]
    if isinstance(given, str) or len(given) > len(defaults) or len({*names}) < len(names):
        raise ValueError(
            f"onnx.export: {what} must be a list of at most {len(defaults)} different names, "
            f"got {given!r}"
        )
    return names


def _inputs(
    arguments: dict[str, Any], names: Sequence[str], shapes: Any
) -> dict[str, tuple[Any, Axes]]:
    """Each tensor among the arguments, and the axes that `shapes` opens, under its name."""
    found: list[tuple[str, Any, Axes]] = []

    def visit(name: str, item: Any, shape: Any) -> None:
        if isinstance(item, Tensor):
            found.append((name, item, _open_axes(name, item, shape)))
        elif isinstance(item, (dict, list, tuple)):
            parts = item if isinstance(item, dict) else dict(enumerate(item))
            if isinstance(shape, (list, tuple)) and len(shape) == len(parts):
                shape = dict(zip(parts, shape, strict=True))
            if shape is not None and not (isinstance(shape, dict) and shape.keys() <= parts.keys()):
                raise ValueError(f"onnx.export: dynamic_shapes needs {[*parts]}, got {shape!r}")
            for key, part in parts.items():
                visit(f"{name}_{key}" if name else str(key), part, (shape or {}).get(key))

    visit("", arguments, shapes)
    chosen = _names("input_names", names, [name for name, _, _ in found])
    return {name: (x, axes) for name, (_, x, axes) in zip(chosen, found, strict=True)}


def _open_axes(name: str, x: Any, described: Any) -> Axes:
    axes = {}
    for axis, dim in (
        described.items() if isinstance(described, dict) else enumerate(described or ())
    ):
        if not isinstance(axis, int) or not -x.ndim <= axis < x.ndim:
            raise ValueError(f"onnx.export: {name} has {x.ndim} axes, and none is {axis!r}")
        if isinstance(dim, (str, Dim)):
            axes[axis % x.ndim] = Dim(dim) if isinstance(dim, str) else dim
        elif dim is not None and dim != x.shape[axis]:
            raise ValueError(f"onnx.export: axis {axis} of {name} is {x.shape[axis]}, got {dim!r}")
    return axes


def _axes(name: str, x: Any, dynamic_axes: Mapping[str, Any] | None) -> Axes:
    given = (dynamic_axes or {}).get(name, {})
    return _open_axes(
        name, x, given if isinstance(given, dict) else dict.fromkeys(given, Dim.DYNAMIC)
    )
