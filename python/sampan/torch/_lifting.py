"""Turns a function written in Paddle's terms into one on PyTorch's tensors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ClassVar, TypeVar

import sampan as paddle
from sampan._generated import ops
from sampan.torch._mirrors import Mirrors

Lifted = Callable[..., Any]
Result = TypeVar("Result")

#: The functions of `torch`, and the methods of its tensors.
FUNCTIONS: dict[str, Lifted] = {}
METHODS: dict[str, Lifted] = {}
_NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}


class Wrapper:
    """Holds one of Paddle's tensors, so that none of Paddle's methods shows through."""

    _inner: paddle.Tensor
    _mirrors: Mirrors
    #: The class that results have.
    result_type: ClassVar[type["Wrapper"]]


@contextmanager
def _as_pytorch() -> Iterator[None]:
    """PyTorch has 0-D tensors whatever the dialect, and its own type for most errors."""
    dialect = ops.get_dialect()
    if dialect != 3:
        ops.set_dialect(3)
    try:
        yield
    except (ValueError, AssertionError, ZeroDivisionError) as error:
        if isinstance(error, TypeError):
            raise
        kind = IndexError if "the axis must be in" in str(error) else RuntimeError
        raise kind(*error.args).with_traceback(error.__traceback__) from None
    finally:
        if dialect != 3:
            ops.set_dialect(dialect)


def _rebuilt(items: Any, change: Callable[[Any], Any]) -> Any:
    changed = map(change, items)
    return items._make(changed) if hasattr(items, "_make") else type(items)(changed)


def unwrap(value: Any) -> Any:
    if isinstance(value, Wrapper):
        value._mirrors.read_arrays()
        return value._inner
    if isinstance(value, slice):
        return slice(*map(unwrap, (value.start, value.stop, value.step)))
    return _rebuilt(value, unwrap) if isinstance(value, (list, tuple)) else value


def made_by(node: str, result: Result) -> Result:
    """Gives a result the name of the node that PyTorch would have recorded for it."""
    vars(result)["_node"] = node
    return result


def _storage(x: paddle.Tensor) -> int:
    return ops.data_ptr(x) - x.offset


def wrap(value: Any, node: str | None = None, source: Wrapper | None = None) -> Any:
    """`source` is the tensor of which `value` may be a view."""
    if isinstance(value, (list, tuple)):
        return _rebuilt(value, lambda item: wrap(item, node, source))
    if not isinstance(value, paddle.Tensor):
        return value
    vars(value).setdefault("_node", node)
    wrapper = object.__new__(Wrapper.result_type)
    wrapper._inner, wrapper._mirrors = value, Mirrors()
    if source is not None and _storage(value) == _storage(source._inner):
        wrapper._mirrors = source._mirrors
    return wrapper


def node_name(name: str) -> str:
    return f"{name.title().replace('_', '')}Backward0"


def lift(body: Callable[..., Any], node: str | None = None) -> Lifted:
    """`node` names the node of each result that `body` has not named."""

    @wraps(body)
    def lifted(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        options = {_NUMPY_KEYWORDS.get(key, key): unwrap(value) for key, value in kwargs.items()}
        with _as_pytorch():
            result = body(*map(unwrap, args), **options)
            if out is not None:
                pairs = zip(out, result, strict=True) if isinstance(out, tuple) else [(out, result)]
                for target, value in pairs:
                    ops.write_out(target._inner, value.astype(target._inner.dtype))
                    target._mirrors.write_arrays()
                return out
            first = args[0] if args and isinstance(args[0], Wrapper) else None
            # What works in place gives its tensor back, or nothing.
            if first is not None and (result is first._inner or result is None):
                first._mirrors.write_arrays()
                return None if result is None else first
        return wrap(result, node, first)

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
