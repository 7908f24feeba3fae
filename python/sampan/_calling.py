"""The ways of calling that Paddle allows for every function, beyond its own parameters."""

from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

#: PyTorch's keywords, which Paddle also takes, and the parameters that each may stand for.
SYNONYMS = {
    "input": ("x", "arr"),
    "x": ("input",),
    "tensors": ("x",),
    "other": ("y",),
    "exponent": ("y",),
    "dim": ("axis",),
    "dims": ("axis", "perm"),
    "keepdims": ("keepdim",),
    "size": ("shape",),
}
#: Keywords that say what becomes of the result.
AFTERWARDS = ("out", "name", "requires_grad")


def paddle_style(spread: int | None = None) -> Callable[[Function], Function]:
    """Adds those keywords. The list at position `spread` may be given as separate integers."""

    def decorate(op: Function) -> Function:
        code = op.__code__
        parameters = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])

        @wraps(op)
        def styled(*args: Any, **kwargs: Any) -> Any:
            if (
                spread is not None
                and len(args) > spread + 1
                and hasattr(args[spread + 1], "__index__")
            ):
                args = (*args[:spread], args[spread:])
            if not kwargs or parameters.issuperset(kwargs):
                return op(*args, **kwargs)
            return _call_with_extras(op, parameters, args, kwargs)

        return cast(Function, styled)

    return decorate


def _call_with_extras(
    op: Callable[..., Any], parameters: frozenset[str], args: Sequence[Any], kwargs: dict[str, Any]
) -> Any:
    from sampan._generated.ops import write_out

    out, name, requires_grad = (
        None if k in parameters else kwargs.pop(k, None) for k in AFTERWARDS
    )
    for keyword in kwargs.keys() - parameters:
        for meant in parameters.intersection(SYNONYMS.get(keyword, ())):
            if meant in kwargs:
                raise ValueError(f"{op.__name__}: give {meant} or its synonym {keyword}, not both")
            kwargs[meant] = kwargs.pop(keyword)

    result = op(*args, **kwargs)
    results = result if isinstance(result, (list, tuple)) else [result]
    if out is not None:
        outs = out if isinstance(out, (list, tuple)) else [out]
        for target, value in zip(outs, results, strict=True):
            write_out(target, value)
        result, results = out, outs
    for tensor in results:
        if name is not None:
            tensor.name = name
        if requires_grad:
            tensor.stop_gradient = False
    return result


@cache
def _tuple_type(fields: tuple[str, ...]) -> Any:
    return namedtuple("Result", fields)


def named_tuple(fields: tuple[str, ...], tensors: Sequence[Any]) -> Any:
    """Several results under their names. Paddle 2 gives a plain tuple."""
    from sampan._generated.ops import get_dialect

    return tuple(tensors) if get_dialect() == 2 else _tuple_type(fields)(*tensors)
