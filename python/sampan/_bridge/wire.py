"""Calls into the core, with Python's values in the format of core/src/bridge/wire.h."""

import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from threading import get_ident
from typing import TYPE_CHECKING, Any, NamedTuple

from sampan._bridge.arrays import is_array
from sampan._bridge.dialect import dialect_bits
from sampan._bridge.dtype import BY_CODE, DType
from sampan._bridge.errors import EXCEPTIONS, ArgumentError
from sampan._bridge.transport import Words, transport
from sampan._generated.enums import Op, Tag

_EXACT = 2**53
_BUILTIN_DTYPES = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
# The core refuses less than this. The limit here only stops a list that contains itself.
_MAX_DEPTH = 100
# A range, or lists that share their parts, can stand for more than any machine holds.
_MAX_ITEMS = 50_000_000 if sys.maxsize < 2**32 else 1_000_000_000


if TYPE_CHECKING:
    from sampan._bridge.transport import Handle as Handle
    from sampan._tensor import Tensor
else:
    Handle = transport.Handle


def adopt(handle: float) -> Handle:
    """The tensor that owns a new handle."""
    tensor = object.__new__(Handle.result_type)
    tensor._handle = handle
    return tensor


def _call(op: int, *arguments: object) -> Any:
    words: Words = []
    held: list[object] = []
    _encode_each(arguments, words, held, 0)
    if held:
        _register_callbacks(words, held)
    reply = transport.call(op + dialect_bits.get(), words)
    return _result(reply) if isinstance(reply, list) else adopt(reply)


class _Unregistered(NamedTuple):
    """A function, and the word for its number. Only the core can forget one that has a number."""

    position: int
    function: Callable[..., object]


@dataclass
class HostCallback:
    """A function of the transport's own, by the number that it gave."""

    number: float


def _register_callbacks(words: Words, held: list[object]) -> None:
    for item in held:
        if isinstance(item, _Unregistered):
            words[item.position] = transport.register(partial(_answer, item.function))


def _result(reply: Words) -> Any:
    if _answers:
        _answers.pop(get_ident(), None)
    return _decode(iter(reply))


#: `call(op, *arguments)` runs op number `op`.
call = transport.shortcut(_call, _result, dialect_bits)


def from_bytes(
    data: bytes | bytearray | memoryview,
    dtype: DType | str = DType.uint8,
    shape: Sequence[int] | None = None,
) -> "Tensor":
    """A tensor on the CPU with a copy of `data`, which must be just enough for `shape`."""
    tensor: Tensor = call(Op.UNINITIALIZED, [len(data)] if shape is None else shape, dtype)
    transport.write(tensor._handle, memoryview(data))
    return tensor


def from_array(array: Any, dtype: DType | None = None) -> "Tensor":
    """The same for an array. `dtype` is what the tensor will be cast to."""
    from sampan._bridge.numpy import contents

    return from_bytes(*contents(array, dtype))


def _encode_each(values: Iterable[object], words: Words, held: list[object], depth: int) -> None:
    for value in values:
        if isinstance(value, Handle):
            words += (Tag.TENSOR, value._handle)
        else:
            _encode(value, words, held, depth)


def _encode(value: object, words: Words, held: list[object], depth: int = 0) -> None:
    """Appends `value` to `words`, and to `held` any tensor that had to be made for it."""
    if value is None:
        words.append(Tag.NONE)
    elif isinstance(value, bool):
        words += (Tag.BOOL, float(value))
    elif isinstance(value, float):
        words += (Tag.FLOAT, float(value))
    elif isinstance(value, int):
        if -_EXACT < value < _EXACT:
            words += (Tag.INT, value)
        elif -(2**63) <= value < 2**63:
            words += (Tag.LONGINT, *divmod(value, 2**32))
        else:
            raise ValueError(f"the integer {value} does not fit in int64")
    elif isinstance(value, Handle):
        words += (Tag.TENSOR, value._handle)
    elif isinstance(value, (list, tuple, range)):
        if depth > _MAX_DEPTH:
            raise ValueError("lists are nested too deeply")
        if len(words) // 2 + len(value) > _MAX_ITEMS:
            raise ValueError(f"lists may hold {_MAX_ITEMS} items in all; use a NumPy array")
        words += (Tag.LIST, len(value))
        _encode_each(value, words, held, depth + 1)
    elif isinstance(value, slice):
        words.append(Tag.SLICE)
        for bound in (value.start, value.stop, value.step):
            _encode(bound if bound is None else _slice_bound(bound), words, held)
    elif isinstance(value, str):
        text = value.encode()
        words += (Tag.TEXT, len(text), *text)
    elif isinstance(value, DType):
        words += (Tag.DTYPE, BY_CODE.index(value))
    elif value is ...:
        words.append(Tag.ELLIPSIS)
    elif isinstance(value, complex):
        words += (Tag.COMPLEX, float(value.real), float(value.imag))
    elif isinstance(value, HostCallback):
        words += (Tag.CALLBACK, value.number)
    elif callable(value) and not isinstance(value, type):
        words += (Tag.CALLBACK, 0)
        held.append(_Unregistered(len(words) - 1, value))
    else:
        held.append(plain(value))
        _encode(held[-1], words, held, depth)


def _slice_bound(bound: Any) -> int:
    if not hasattr(bound, "__index__"):
        raise ArgumentError(f"index: the bounds of a slice must be integers, got {bound!r}")
    return max(-_EXACT, min(operator.index(bound), _EXACT))


def plain(value: object) -> object:
    """What the core takes in place of a set of tensors, a type or one of NumPy's objects."""
    if isinstance(value, set) and all(isinstance(item, Handle) for item in value):
        return list(value)
    if isinstance(value, type) and value in _BUILTIN_DTYPES:
        return _BUILTIN_DTYPES[value]
    if is_array(value):
        return from_array(value)
    if "numpy" in sys.modules:
        from sampan._bridge.numpy import scalar_or_dtype

        if (converted := scalar_or_dtype(value)) is not None:
            return converted
    raise ArgumentError(f"expected a tensor, a number or a list, got {type(value).__name__}")


#: What each thread's callbacks returned or raised, kept until the core has read it.
_answers: dict[int, list[object]] = {}
_raised: dict[int, BaseException] = {}


def between_calls(op: Callable[..., Any], *arguments: object) -> Any:
    """Runs an op from code that may have interrupted a callback, as the collector may."""
    answers = _answers.pop(get_ident(), None)
    try:
        return op(*arguments)
    finally:
        if answers is not None:
            _answers[get_ident()] = answers


def _answer(callback: Callable[..., object], arguments: Words) -> Words | None:
    try:
        result = callback(*_decode(iter(arguments)))
        words: Words = []
        held = [result]
        _encode(result, words, held)
        _register_callbacks(words, held)
        _answers.setdefault(get_ident(), []).append(held)
    except BaseException as error:
        _raised[get_ident()] = error
        return None
    return words


def _decode(words: Iterator[float]) -> Any:
    tag = next(words)
    if tag == Tag.NONE:
        return None
    if tag == Tag.ELLIPSIS:
        return ...
    if tag == Tag.SLICE:
        return slice(_decode(words), _decode(words), _decode(words))
    if tag == Tag.HOSTERROR:
        raise _raised.pop(get_ident())
    word = next(words)
    match tag:
        case Tag.FLOAT:
            return float(word)
        case Tag.INT:
            return int(word)
        case Tag.BOOL:
            return word != 0
        case Tag.LIST:
            return [_decode(words) for _ in range(int(word))]
        case Tag.TENSOR:
            return adopt(word)
        case Tag.DTYPE:
            return BY_CODE[int(word)]
        case Tag.TEXT:
            return bytes(map(int, islice(words, int(word)))).decode()
        case Tag.LONGINT:
            return int(word) * 2**32 + int(next(words))
        case Tag.COMPLEX:
            return complex(word, next(words))
    raise EXCEPTIONS[word](_decode(words))
