"""Where an export finds the inputs of a layer or a function."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sampan._tensor import Tensor
from sampan.nn import Layer
from sampan.static import InputSpec
from sampan.utils import map_structure


@dataclass
class Remembered:
    """What `to_static` keeps: its `input_spec`, or else the shapes in the latest call."""

    input_spec: Sequence[object] | None
    latest: tuple[Any, dict[str, Any]] | None = None

    def __call__(self, layer: object, args: Sequence[object], kwargs: dict[str, Any]) -> None:
        if args and isinstance(args[0], Layer):
            args = args[1:]
        self.latest = map_structure(as_spec, (list(args), kwargs))


def as_spec(item: object) -> object:
    return InputSpec(item.shape, item.dtype) if isinstance(item, Tensor) else item


def checked(caller: str, input_spec: Any) -> Sequence[object]:
    if not isinstance(input_spec, (list, tuple)):
        raise TypeError(f"{caller}: input_spec must be a list, got {type(input_spec).__name__}")
    return input_spec


def remembering(function: Callable[..., Any], input_spec: object) -> Any:
    """The layer itself, or a function that calls this one."""
    given = None if input_spec is None else checked("to_static", input_spec)
    remembered = Remembered(map_structure(as_spec, given))
    if isinstance(function, Layer):
        vars(function)["_to_static"] = remembered
        if given is None:
            function.register_forward_pre_hook(remembered, with_kwargs=True)
        return function

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if given is None:
            remembered(None, args, kwargs)
        return function(*args, **kwargs)

    vars(call)["_to_static"] = remembered
    return call


def remembered_by(function: Callable[..., Any]) -> Remembered:
    holders = function, getattr(function, "forward", None)
    found = [vars(holder).get("_to_static") for holder in holders if hasattr(holder, "__dict__")]
    return next(
        (each for each in found if each and (each.input_spec or each.latest)), Remembered(None)
    )


def argument_names(function: Callable[..., Any]) -> list[str]:
    try:
        signature = inspect.signature(getattr(function, "forward", function))
    except ValueError:  # A built-in function may have none.
        return []
    return [p.name for p in signature.parameters.values() if p.kind < p.VAR_POSITIONAL]
