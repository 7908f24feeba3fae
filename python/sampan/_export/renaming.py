"""Gives other names to the outputs and the open axes of a model in ONNX's format.

The format is protobuf: a message is a run of fields, each with its number, its kind and its value.
"""

from collections.abc import Callable, Iterator

Change = Callable[[bytes], bytes]

#: The numbers of fields in onnx.proto.
_GRAPH, _NODE, _INPUT, _OUTPUT, _NODE_OUTPUT, _NAME, _AXIS_SIZE, _AXIS_NAME = (
    7,
    1,
    11,
    12,
    2,
    1,
    1,
    2,
)
#: From an input or an output to its type, that of a tensor, its shape, and each axis.
_TO_AXES = (2, 1, 2, 1)
_NUMBER, _SIZED, _FIXED_WIDTHS = 0, 2, {1: 8, 5: 4}


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits are in each byte, and the eighth says that more follow."""
    number = shift = 0
    while True:
        number |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return number, at


def _number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _number(value >> 7)


def _head(number: int, size: int) -> bytes:
    return _number(number << 3 | _SIZED) + _number(size)


def _fields(message: bytes) -> Iterator[tuple[int, memoryview, memoryview]]:
    """The number of each field, its value, and the whole of it."""
    view, end = memoryview(message), 0
    while (start := end) < len(message):
        key, at = _read_number(message, start)
        if key & 7 == _SIZED:
            size, at = _read_number(message, at)
            end = at + size
        else:
            end = (
                _read_number(message, at)[1] if key & 7 == _NUMBER else at + _FIXED_WIDTHS[key & 7]
            )
        yield key >> 3, view[at:end], view[start:end]


def _value(message: bytes, wanted: int) -> bytes | None:
    return next((bytes(value) for number, value, _ in _fields(message) if number == wanted), None)


def _changed(message: bytes, changes: dict[int, Change]) -> bytes:
    parts: list[bytes | memoryview] = []
    for number, value, whole in _fields(message):
        if number in changes:
            new = changes[number](bytes(value))
            parts += _head(number, len(new)), new
        else:
            parts.append(whole)
    return b"".join(parts)


def _within(path: tuple[int, ...], change: Change) -> Change:
    if not path:
        return change
    return lambda message: _changed(message, {path[0]: _within(path[1:], change)})


def renamed(model: bytes, outputs: dict[str, str], axes: dict[str, dict[int, str]]) -> bytes:
    """`outputs` has new names by the old. `axes` has names of open axes, by their port's new name.

    An axis without a name of its own follows the axis of an input that has the same size.
    """
    followed: dict[bytes | None, str] = {}

    def name(old: bytes) -> bytes:
        return outputs.get(old.decode(), old.decode()).encode()

    def port(message: bytes) -> bytes:
        message = _changed(message, {_NAME: name})
        own, seen = axes.get((_value(message, _NAME) or b"").decode(), {}), list[bytes]()

        def axis(old: bytes) -> bytes:
            symbol = _value(old, _AXIS_NAME)
            new = own.get(len(seen), followed.get(symbol))
            seen.append(old)
            if new is None or _value(old, _AXIS_SIZE) is not None:
                return old
            if symbol:
                followed.setdefault(symbol, new)
            return _head(_AXIS_NAME, len(new.encode())) + new.encode()

        return _within(_TO_AXES, axis)(message)

    changes = {_NODE: _within((_NODE_OUTPUT,), name), _INPUT: port, _OUTPUT: port}
    return _changed(model, {_GRAPH: lambda graph: _changed(graph, changes)})
