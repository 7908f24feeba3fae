"""Runs the user's code for the core's tracer, and writes the files."""

import copy
import inspect
import os
import traceback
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
from sampan.static import InputSpec
from sampan.utils import flatten, map_structure, pack_sequence_as

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_MOST_LIKELY_SIZES = 64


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
    tracer = _Tracer(caller, function, is_standard, path)
    try:
        if input_spec is not None or remembered.input_spec is not None:
            given = remembered.input_spec if input_spec is None else checked(caller, input_spec)
            return tracer.write(map_structure(as_spec, given), {})
        if latest is None:
            raise ValueError(
                f"{caller}: give input_spec, as in input_spec=[InputSpec([None, 784], 'float32')]"
            )
        # Paddle runs such a model at any batch size.
        with suppress(ValueError):
            return tracer.write(*map_structure(_with_open_batch, latest))
        return tracer.write(*latest)
    finally:
        remembered.latest = latest


def _with_open_batch(item: object) -> object:
    if isinstance(item, InputSpec) and item.shape:
        return InputSpec([None, *item.shape[1:]], item.dtype)
    return item


class _Tracer:
    def __init__(
        self, caller: str, function: Callable[..., Any], is_standard: bool, path: str
    ) -> None:
        self._caller, self._function = caller, function
        self._is_standard, self._path = is_standard, path
        owner = getattr(inspect.unwrap(function, stop=inspect.ismethod), "__self__", function)
        self._layer = owner if isinstance(owner, Layer) else Layer()
        #: What ended the latest run.
        self._failure: Exception | None = None

    def write(self, args: Any, kwargs: dict[str, Any]) -> None:
        specs = self._named(args, kwargs)
        leaves = flatten(specs)
        inputs = [
            (leaf.name or "", leaf.dtype.value if leaf.dtype else "float32", leaf.shape)
            for leaf in leaves
            if isinstance(leaf, InputSpec)
        ]

        watcher = Watcher()

        def forward(*tensors: Tensor) -> list[Tensor] | None:
            unused = iter(tensors)
            filled = [next(unused) if isinstance(leaf, InputSpec) else leaf for leaf in leaves]
            with watcher.watching():
                return self._run(*pack_sequence_as(specs, filled))

        weights, sizes = list(self._layer.state_dict().items()), self._likely_sizes()
        trace = partial(
            ops.export_onnx, forward, inputs, weights, self._is_standard, sizes, watcher.untried
        )
        with _evaluating(self._layer):
            try:
                write_files(self._path, trace)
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
        holders: list[Any] = [self._function, *self._layer.sublayers(include_self=True)]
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
def _evaluating(layer: Layer) -> Iterator[None]:
    modes = [(each, each.training) for each in layer.sublayers(include_self=True)]
    Layer.eval(layer)
    try:
        yield
    finally:
        for each, mode in modes:
            vars(each)["training"] = mode
