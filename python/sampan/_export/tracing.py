"""Runs the user's code for the core's tracer, and writes the files."""

import copy
import inspect
import os
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from sampan._export.specs import argument_names, as_spec, checked, remembered_by
from sampan._export.watching import Watcher
from sampan._generated import ops
from sampan._models.layer import write_files
from sampan._tensor import Tensor
from sampan.nn import Layer
from sampan.nn.layer._tree import Tree
from sampan.static import InputSpec
from sampan.utils import flatten, map_structure, pack_sequence_as

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_MOST_LIKELY_SIZES = 64
OPSET = 18


def check_opset(version: int) -> None:
    if version > OPSET:
        raise ValueError(f"onnx.export: the highest opset_version is {OPSET}, got {version}")
    if version < OPSET:
        warnings.warn(f"onnx.export: opset_version {version} is raised to {OPSET}", stacklevel=3)


def export(
    caller: str,
    function: Callable[..., Any],
    prefix: str | os.PathLike[str],
    input_spec: object,
    is_standard: bool,
) -> None:
    """Writes `prefix`.onnx. Unless `is_standard`, it may hold calls of Sampan's own ops."""
    if not callable(function):
        raise TypeError(f"{caller}: expected a layer or a function, got {type(function).__name__}")
    if not os.path.basename(prefix):
        raise ValueError(f"{caller}: the path must end in a file's prefix, got {prefix!r}")
    path = f"{os.fspath(prefix)}.onnx"
    remembered = remembered_by(function)
    latest = remembered.latest
    owner = getattr(inspect.unwrap(function, stop=inspect.ismethod), "__self__", function)
    layer = owner if isinstance(owner, Layer) else Layer()
    tracer = Tracer(caller, function, layer, is_standard)

    def write(args: Any, kwargs: dict[str, Any]) -> None:
        with tracer.tracing(args, kwargs, layer.state_dict()) as files_for:
            write_files(path, files_for)

    try:
        if input_spec is not None or remembered.input_spec is not None:
            given = remembered.input_spec if input_spec is None else checked(caller, input_spec)
            return write(map_structure(as_spec, given), {})
        if latest is None:
            raise ValueError(
                f"{caller}: give input_spec, as in input_spec=[InputSpec([None, 784], 'float32')]"
            )
        # Paddle runs such a model at any batch size.
        with suppress(ValueError):
            return write(*map_structure(_with_open_batch, latest))
        return write(*latest)
    finally:
        remembered.latest = latest


def _with_open_batch(item: object) -> object:
    if isinstance(item, InputSpec) and item.shape:
        return InputSpec([None, *item.shape[1:]], item.dtype)
    return item


class Tracer:
    """`function` runs `layer`. Their code sees tensors as instances of `tensor_type`."""

    def __init__(
        self,
        caller: str,
        function: Callable[..., Any],
        layer: Tree,
        is_standard: bool,
        tensor_type: type = Tensor,
    ) -> None:
        self._caller, self._function, self._layer = caller, function, layer
        self._is_standard, self._tensor_type = is_standard, tensor_type
        #: What ended the latest run.
        self._failure: Exception | None = None

    @contextmanager
    def tracing(
        self, args: Any, kwargs: dict[str, Any], state: dict[str, Tensor]
    ) -> Iterator[Callable[[str], Any]]:
        """A block with the function that traces, as `write_files` takes it."""
        specs = self._named(args, kwargs)
        leaves = flatten(specs)
        inputs = [
            (leaf.name or "", leaf.dtype.value if leaf.dtype else "float32", leaf.shape)
            for leaf in leaves
            if isinstance(leaf, InputSpec)
        ]

        watcher = Watcher(self._tensor_type)

        def forward(*tensors: Tensor) -> list[Tensor] | None:
            unused = iter(tensors)
            filled = [next(unused) if isinstance(leaf, InputSpec) else leaf for leaf in leaves]
            with watcher.watching():
                return self._run(*pack_sequence_as(specs, filled))

        weights, sizes = list(state.items()), self._likely_sizes()
        trace = partial(
            ops.export_onnx, forward, inputs, weights, self._is_standard, sizes, watcher.untried
        )
        with _evaluating(self._layer):
            try:
                yield trace
            except (ValueError, NotImplementedError) as error:
                raise self._located(error) from self._failure

    def _named(self, args: Any, kwargs: dict[str, Any]) -> Any:
        """An input that has no name takes that of its argument or its key."""

        def named(name: object, item: object) -> object:
            if isinstance(item, dict):
                return {key: named(key, part) for key, part in item.items()}
            if isinstance(item, InputSpec) and not item.name and name is not None:
                item = copy.copy(item)
                item.name = str(name)
            return item

        names = dict(enumerate(argument_names(self._function)))
        return [named(names.get(i), arg) for i, arg in enumerate(args)], named(None, kwargs)

    def _likely_sizes(self) -> list[int]:
        """The integers that the user's code holds or names, for a size that escapes the watcher."""
        found: list[object] = []
        holders: list[Any] = [self._function, *Tree.modules(self._layer)]
        for holder in holders:
            function = inspect.unwrap(getattr(holder, "forward", holder))
            code = getattr(function, "__code__", None)
            if code is None or code.co_filename.startswith(_PACKAGE):
                continue
            found += [*code.co_consts, *getattr(holder, "__dict__", {}).values()]
            found += map(function.__globals__.get, code.co_names)
        sizes = {item for item in found if type(item) is int and 16 < item < 1 << 16}
        return sorted(sizes)[:_MOST_LIKELY_SIZES]

    def _run(self, args: list[Any], kwargs: dict[str, Any]) -> list[Tensor] | None:
        self._failure = None
        try:
            result = self._function(*args, **kwargs)
        except Exception as error:
            self._failure = error
            return None
        outputs = [leaf for leaf in flatten(result) if leaf is not None]
        if not outputs or not all(isinstance(leaf, Tensor) for leaf in outputs):
            kinds = ", ".join(type(leaf).__name__ for leaf in outputs) or "nothing"
            raise TypeError(f"{self._caller}: forward must return tensors, got {kinds}")
        return outputs

    def _located(self, error: Exception) -> Exception:
        """The core's error, with the user's line at which the latest run ended."""
        message = f"{self._caller}: {str(error).removeprefix('export: ')}"
        if self._failure is not None:
            if "forward fails" in message:
                message += f": {type(self._failure).__name__}: {self._failure}"
            frames = traceback.extract_tb(self._failure.__traceback__)
            own = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
            layers = [frame for frame in frames if frame.name == "forward"]
            message += "\n" + "".join(traceback.format_list((own or layers)[-1:])).rstrip()
        return type(error)(message.rstrip())


@contextmanager
def _evaluating(layer: Tree) -> Iterator[None]:
    modes = [(each, each.training) for each in Tree.modules(layer)]
    for each, _ in modes:
        vars(each)["training"] = False
    try:
        yield
    finally:
        for each, mode in modes:
            vars(each)["training"] = mode
