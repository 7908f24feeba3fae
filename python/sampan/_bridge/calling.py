"""The ways of calling that Paddle allows for every function, beyond its own parameters."""

from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, TypeVar, cast

from sampan._bridge.dtype import spelled
from sampan._bridge.errors import ArgumentError
from sampan._bridge.place import making_on, moved
from sampan._bridge.wire import Handle, call
from sampan._generated.enums import Op

Function = TypeVar("Function", bound=Callable[..., Any])

#: PyTorch's keywords, which Paddle also takes. Each stands for the first of these parameters that
#: the function has.
SYNONYMS = {
    "input": ("x", "arr", "values"),
    "x": ("input",),
    "tensors": ("x", "inputs"),
    "elements": ("x",),
    "A": ("x",),
    **dict.fromkeys(("other", "exponent", "mat2", "vec2", "B"), ("y",)),
    "test_elements": ("test_x",),
    "boundaries": ("sorted_sequence",),
    "source": ("value",),
    "dim": ("axis", "axes"),
    "dimension": ("axis",),
    "dims": ("axis", "perm", "repeat_times"),
    "start_dim": ("start_axis",),
    "end_dim": ("stop_axis",),
    "keepdims": ("keepdim",),
    "size": ("shape",),
    "sizes": ("shape",),
    "indices_or_sections": ("num_or_indices",),
    "end": ("stop",),
    "steps": ("num",),
    "n": ("num_rows",),
    "m": ("num_columns",),
    "ord": ("p",),
    "from": ("min",),
    "to": ("max",),
    "recurse": ("include_sublayers",),
    "module": ("sublayer", "layer"),
    "modules": ("sublayers",),
    "persistent": ("persistable",),
    "lambd": ("lam", "threshold"),
    "target": ("label",),
    "eps": ("epsilon",),
    "x1": ("x",),
    "x2": ("y",),
    "return_indices": ("return_mask",),
    **{k: (f"{k}s",) for k in ("output_size", "kernel_size", "stride", "padding", "dilation")},
}
#: Keywords that say what becomes of the result.
AFTERWARDS = ("out", "name", "requires_grad", "device", "place", "pin_memory")


def paddle_style(spread: int | None = None) -> Callable[[Function], Function]:
    """Adds those keywords. The list at position `spread` may be given as separate integers."""

    def decorate(op: Function) -> Function:
        code = op.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        parameters = frozenset(names)
        dtype_at = names.index("dtype") if "dtype" in parameters else None

        @wraps(op)
        def styled(*args: Any, **kwargs: Any) -> Any:
            if (
                spread is not None
                and len(args) > spread + 1
                and hasattr(args[spread + 1], "__index__")
            ):
                args = (*args[:spread], args[spread:])
            if dtype_at is not None:
                if "dtype" in kwargs:
                    kwargs["dtype"] = spelled(kwargs["dtype"])
                elif len(args) > dtype_at:
                    args = (*args[:dtype_at], spelled(args[dtype_at]), *args[dtype_at + 1 :])
            if not kwargs or parameters.issuperset(kwargs):
                return op(*args, **kwargs)
            return _call_with_extras(op, parameters, args, kwargs)

        return cast(Function, styled)

    return decorate


def with_synonyms(method: Function) -> Function:
    """Adds the synonyms alone."""
    code = method.__code__
    parameters = frozenset(code.co_varnames[: code.co_argcount])

    @wraps(method)
    def renaming(*args: Any, **kwargs: Any) -> Any:
        if kwargs:
            _rename_synonyms(method.__qualname__, parameters, kwargs)
        return method(*args, **kwargs)

    return cast(Function, renaming)


def _rename_synonyms(name: str, parameters: frozenset[str], kwargs: dict[str, Any]) -> None:
    for keyword in kwargs.keys() - parameters:
        if meant := next((p for p in SYNONYMS.get(keyword, ()) if p in parameters), None):
            if meant in kwargs:
                raise ArgumentError(f"{name}: give {meant} or its synonym {keyword}, not both")
            kwargs[meant] = kwargs.pop(keyword)


def _call_with_extras(
    op: Callable[..., Any], parameters: frozenset[str], args: Sequence[Any], kwargs: dict[str, Any]
) -> Any:
    out, name, requires_grad, device, place, pinned = (
        None if k in parameters else kwargs.pop(k, None) for k in AFTERWARDS
    )
    place = "gpu_pinned" if pinned else device or place
    _rename_synonyms(op.__name__, parameters, kwargs)

    if place is None:
        result = op(*args, **kwargs)
    else:
        with making_on(place):
            result = _each_moved(op(*args, **kwargs), place)
    results: Sequence[Any] = result if isinstance(result, (list, tuple)) else [result]
    if out is not None:
        outs = out if isinstance(out, (list, tuple)) else [out]
        if len(outs) != len(results):
            raise ValueError(f"{op.__name__}: out needs {len(results)} tensors, got {len(outs)}")
        for target, value in zip(outs, results, strict=True):
            call(Op.WRITE_OUT, target, value)
        result, results = out, outs
    for tensor in results:
        if name is not None and isinstance(tensor, Handle):
            tensor.name = name  # type: ignore[attr-defined]
        if requires_grad:
            tensor.stop_gradient = False
    return result


def _each_moved(result: Any, place: object) -> Any:
    if isinstance(result, (list, tuple)):
        items = [_each_moved(item, place) for item in result]
        return getattr(result, "_make", type(result))(items)
    return moved(cast(Any, result), place) if isinstance(result, Handle) else result


@cache
def _tuple_type(fields: tuple[str, ...]) -> Any:
    return namedtuple("Result", fields)


def named_tuple(fields: tuple[str, ...], tensors: Sequence[Any]) -> Any:
    """Several results under their names. Paddle 2 gives a plain tuple."""
    return tuple(tensors) if call(Op.GET_DIALECT) == 2 else _tuple_type(fields)(*tensors)
