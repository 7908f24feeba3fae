"""Turns a function written in Paddle's terms into one on PyTorch's tensors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ClassVar, TypeVar

import sampan as paddle
from sampan._bridge.dialect import PYTORCH, dialect_bits
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._promotion import kind_of

Lifted = Callable[..., Any]
Result = TypeVar("Result")

#: The functions of `torch`, and the methods of its tensors.
FUNCTIONS: dict[str, Lifted] = {}
METHODS: dict[str, Lifted] = {}
#: The bodies whose dtype is by default that of `out`.
CREATORS: set[Callable[..., Any]] = set()
_PLAIN = frozenset((bool, int, float, str, type(None)))
_NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}


class Wrapper:
    """Holds one of Paddle's tensors, so that none of Paddle's methods shows through."""

    _inner: paddle.Tensor
    #: The class that results have.
    result_type: ClassVar[type["Wrapper"]]


@contextmanager
def in_dialect() -> Iterator[None]:
    """A block whose ops follow PyTorch's rules, and draw its random numbers."""
    token = dialect_bits.set(PYTORCH)
    try:
        yield
    finally:
        dialect_bits.reset(token)


def _rebuilt(items: Any, change: Callable[[Any], Any]) -> Any:
    changed = map(change, items)
    return items._make(changed) if hasattr(items, "_make") else type(items)(changed)


def unwrap(value: Any) -> Any:
    if isinstance(value, Wrapper):
        return value._inner
    if type(value) in _PLAIN:
        return value
    if isinstance(value, (list, tuple)):
        return value if _PLAIN.issuperset(map(type, value)) else _rebuilt(value, unwrap)
    if isinstance(value, slice):
        return slice(unwrap(value.start), unwrap(value.stop), unwrap(value.step))
    return value


def made_by(node: str | Callable[[paddle.Tensor], str], result: Result) -> Result:
    """Gives a result the name of the node that PyTorch would have recorded for it.

    A name that takes work to find can be a function of the result, which runs when it is shown.
    """
    result._node = node  # type: ignore[attr-defined]
    return result


def is_inexact(x: paddle.Tensor) -> bool:
    return x.is_floating_point() or x.is_complex()


def wrap(value: Any, node: str | None = None) -> Any:
    if isinstance(value, paddle.Tensor):
        value.__dict__.setdefault("_node", node)
        wrapper = object.__new__(Wrapper.result_type)
        wrapper._inner = value
        return wrapper
    if isinstance(value, (list, tuple)):
        return _rebuilt(value, lambda item: wrap(item, node))
    return value


def node_name(name: str) -> str:
    return f"{name.title().replace('_', '')}Backward0"


def _write_out(target: paddle.Tensor, value: paddle.Tensor) -> None:
    if kind_of(value.dtype) > kind_of(target.dtype):
        raise RuntimeError(
            f"out: a result of {value.dtype.value} does not fit {target.dtype.value}"
        )
    ops.write_out(target, value.astype(target.dtype))


def _call_with_keywords(body: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
    out = kwargs.get("out")
    options = {_NUMPY_KEYWORDS.get(key, key): unwrap(value) for key, value in kwargs.items()}
    if len(options) < len(kwargs):
        raise TypeError(f"give dim or axis, and keepdim or keepdims, not both: {list(kwargs)}")
    options.pop("out", None)
    if isinstance(out, Wrapper) and body in CREATORS:
        options.setdefault("dtype", out._inner.dtype)
    result = body(*args, **options)
    if out is None:
        return result
    for target, value in (
        zip(out, result, strict=True) if isinstance(out, tuple) else [(out, result)]
    ):
        _write_out(target._inner, value)
    return out


def lift(body: Callable[..., Any], node: str | None = None) -> Lifted:
    """`node` names the node of each result that `body` has not named."""

    @wraps(body)
    def lifted(*args: Any, **kwargs: Any) -> Any:
        inner = [x._inner if isinstance(x, Wrapper) else unwrap(x) for x in args]
        token = dialect_bits.set(PYTORCH)
        try:
            result = _call_with_keywords(body, inner, kwargs) if kwargs else body(*inner)
        except (ValueError, AssertionError, ZeroDivisionError) as error:
            # Paddle's own Python raises these too, so they are translated here and not in the core.
            if isinstance(error, ArgumentError):
                raise
            raise RuntimeError(*error.args).with_traceback(error.__traceback__) from None
        finally:
            dialect_bits.reset(token)
        # What works in place gives its tensor back.
        if args and result is inner[0] and isinstance(args[0], Wrapper):
            return args[0]
        return wrap(result, node)

    return lifted


def define(
    *names: str, node: str | None = None, function: bool = True, method: bool = True
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Offers a body under each of `names`, or under its own name less an underscore in front."""

    def register(body: Callable[..., Result]) -> Callable[..., Result]:
        spellings = names or (body.__name__.removeprefix("_"),)
        lifted = lift(body, node or node_name(spellings[0]))
        for table, wanted in ((FUNCTIONS, function), (METHODS, method)):
            table.update(dict.fromkeys(spellings if wanted else (), lifted))
        return body

    return register


def sizes(given: tuple[Any, ...]) -> list[int]:
    """Sizes that came one by one or as one sequence."""
    return list(given[0] if len(given) == 1 and isinstance(given[0], (list, tuple)) else given)
