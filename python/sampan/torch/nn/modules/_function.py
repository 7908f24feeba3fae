"""Modules that only hold the settings of a function."""

import sys
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from operator import attrgetter
from typing import Any, ClassVar

from sampan.torch.nn.modules.module import Module


def listing(module: Module, shows: str) -> str:
    """The attributes that `shows` names. `=name` prints the value alone, `name?` only if true."""
    parts = []
    for word in shows.split():
        name = word.strip("=?")
        value = getattr(module, name)
        if value or word[-1] != "?":
            text = repr(value) if isinstance(value, str) else str(value)
            parts.append(text if word[0] == "=" else f"{name}={text}")
    return ", ".join(parts)


def per_axis(given: Any, rank: int) -> tuple[Any, ...]:
    """A setting as a module keeps it: a number becomes a tuple of `rank`."""
    return tuple(given) if hasattr(given, "__iter__") else (given,) * rank


class FunctionModule(Module):
    """Each argument becomes an attribute, which `forward` passes to the function by its name."""

    _function: ClassVar[Callable[..., Any]]
    _signature: ClassVar[Signature]
    _read_settings: ClassVar[Callable[..., tuple[Any, ...]]]
    _shows = ""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        try:
            bound = self._signature.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}: {error}") from None
        bound.apply_defaults()
        self._keep(bound.arguments)

    def _keep(self, settings: dict[str, Any]) -> None:
        """A subclass checks or completes the settings here."""
        for name, value in settings.items():
            setattr(self, name, value)

    def forward(self, input: Any) -> Any:
        return self._function(input, *self._read_settings(self))

    def extra_repr(self) -> str:
        return listing(self, self._shows)


def _reader(names: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    if not names:
        return lambda module: ()
    read = attrgetter(*names)
    return read if len(names) > 1 else lambda module: (read(module),)


def module_for(
    name: str,
    function: Callable[..., Any],
    shows: str = "",
    base: type[FunctionModule] = FunctionModule,
    takes: str | None = None,
    **fixed: Any,
) -> type[FunctionModule]:
    """The class of the modules that call `function`.

    It takes the arguments of `function` that `forward` does not, or those that `takes` names.
    The `fixed` values become attributes of the class.
    """
    inputs = base.forward.__code__.co_argcount - 1 - len(base.forward.__defaults__ or ())
    offered = dict([*signature(function).parameters.items()][inputs:])
    own = [key for key in offered if key != "training"] if takes is None else takes.split()
    passed = [*offered]
    while passed and passed[-1] not in (*own, *fixed):
        passed.pop()
    defaults = {key: offered[key].default for key in passed if key not in (*own, "training")}

    def __init__(self: FunctionModule, *args: Any, **kwargs: Any) -> None:
        base.__init__(self, *args, **kwargs)

    settings = [offered[key].replace(annotation=Parameter.empty) for key in own]
    this = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    __init__.__signature__ = Signature([this, *settings])  # type: ignore[attr-defined]
    members = {
        "__init__": __init__,
        "__doc__": f"`{function.__name__}` as a module. {function.__doc__ or ''}".strip(),
        # pickle looks for a class in its module, which is the caller's.
        "__module__": sys._getframe(1).f_globals["__name__"],
        "_function": staticmethod(function),
        "_signature": Signature(settings),
        "_read_settings": staticmethod(_reader(passed)),
        "_shows": shows,
    }
    return type(name, (base,), defaults | fixed | members)
