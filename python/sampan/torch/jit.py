"""TorchScript's entry points. Sampan runs the code eagerly, as it is written."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from sampan._modules.missing import out_of_scope

Code = TypeVar("Code", bound=Callable[..., Any])

_INSTEAD = "Save the state_dict() with torch.save, or the whole model with torch.onnx.export."


def script(obj: Code) -> Code:
    """The module, function or class itself, which runs eagerly."""
    if not callable(obj):
        raise TypeError(f"jit.script: expected a module or a function, got {type(obj).__name__}")
    return obj


export = ignore = unused = script


def trace(func: Code, example_inputs: Any) -> Code:
    """Calls `func` on the examples, and returns it. It runs eagerly, so no branch is frozen."""
    func(*example_inputs if isinstance(example_inputs, (list, tuple)) else (example_inputs,))
    return func


def is_scripting() -> bool:
    return False


is_tracing = is_scripting


def save(*args: object, **kwargs: object) -> NoReturn:
    raise out_of_scope("jit.save", "TorchScript's file format", _INSTEAD)


def load(*args: object, **kwargs: object) -> NoReturn:
    raise out_of_scope("jit.load", "TorchScript's file format", _INSTEAD)
