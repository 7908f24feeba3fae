"""Reads and writes the parts of a WebAssembly module."""

from collections.abc import Iterator

TYPES, IMPORTS, FUNCTIONS, CODE = 1, 2, 3, 10
FUNCTION, MEMORY = 0, 2
BR_TABLE, BULK, SIMD, ATOMIC = 0x0E, 0xFC, 0xFD, 0xFE
#: How many LEB128 numbers, and then how many plain bytes, follow an opcode that has any.
IMMEDIATES: dict[tuple[int, ...], tuple[int, int]] = {
    **{(op,): (1, 0) for op in (2, 3, 4, 6, 7, 8, 9, 12, 13, 16, 24, *range(0x20, 0x27))},
    **{(op,): (1, 0) for op in range(0x3F, 0x43)},
    **{(op,): (2, 0) for op in (17, *range(0x28, 0x3F))},
    (0x43,): (0, 4),
    (0x44,): (0, 8),
    **{(BULK, op): (2 - op % 2, 0) for op in range(8, 12)},
    **{(SIMD, op): (2, 0) for op in (*range(12), 92, 93)},
    **{(SIMD, op): (0, 16) for op in (12, 13)},
    **{(SIMD, op): (0, 1) for op in range(21, 35)},
    **{(SIMD, op): (2, 1) for op in range(84, 92)},
    **{(ATOMIC, op): (1 if op == 3 else 2, 0) for op in range(79)},
}


def read_number(data: bytes, at: int) -> tuple[int, int]:
    """The LEB128 number that starts at `at`, and where it ends."""
    end = next(i for i in range(at, len(data)) if data[i] < 128) + 1
    return sum((byte & 127) << 7 * i for i, byte in enumerate(data[at:end])), end


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def sized(data: bytes) -> bytes:
    return number(len(data)) + data


def read_sized(data: bytes, at: int) -> tuple[bytes, int]:
    size, at = read_number(data, at)
    return data[at : at + size], at + size


def section(module: bytes, wanted: int) -> bytes:
    at = 8
    while module[at] != wanted:
        _, at = read_sized(module, at + 1)
    return read_sized(module, at + 1)[0]


def count_imported_functions(module: bytes) -> int:
    imports, functions = section(module, IMPORTS), 0
    _, at = read_number(imports, 0)
    while at < len(imports):
        _, at = read_sized(imports, read_sized(imports, at)[1])
        kind = imports[at]
        if kind not in (FUNCTION, MEMORY):
            raise ValueError(f"the module has an import of the kind {kind}")
        functions += kind == FUNCTION
        # A function has a type. A memory has flags, a least size and, by the first flag, a most.
        first, at = read_number(imports, at + 1)
        for _ in range(1 + first % 2 if kind == MEMORY else 0):
            _, at = read_number(imports, at)
    return functions


def function_bodies(module: bytes) -> list[bytes]:
    code = section(module, CODE)
    bodies = []
    _, at = read_number(code, 0)
    while at < len(code):
        body, at = read_sized(code, at)
        bodies.append(body)
    return bodies


def with_bodies(module: bytes, bodies: list[bytes]) -> bytes:
    code = number(len(bodies)) + b"".join(map(sized, bodies))
    return module.replace(sized(section(module, CODE)), sized(code))


def parameter_counts(module: bytes) -> list[int]:
    """One for each function that has a body."""
    types, by_type = section(module, TYPES), []
    _, at = read_number(types, 0)
    while at < len(types):
        parameters, at = read_sized(types, at + 1)
        _, at = read_sized(types, at)
        by_type.append(len(parameters))
    functions, counts = section(module, FUNCTIONS), []
    _, at = read_number(functions, 0)
    while at < len(functions):
        index, at = read_number(functions, at)
        counts.append(by_type[index])
    return counts


def instructions(code: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(code):
        start, at = at, at + 1
        numbers, plain = IMMEDIATES.get((code[start],), (0, 0))
        if code[start] == BR_TABLE:
            labels, at = read_number(code, at)
            numbers = labels + 1
        elif code[start] >= BULK:
            op, at = read_number(code, at)
            numbers, plain = IMMEDIATES.get((code[start], op), (0, 0))
        for _ in range(numbers):
            _, at = read_number(code, at)
        at += plain
        yield code[start:at]


def with_names(module: bytes, names: list[str]) -> bytes:
    """Adds a name section for the functions."""
    entries = b"".join(number(index) + sized(name.encode()) for index, name in enumerate(names))
    return module + b"\0" + sized(sized(b"name") + b"\1" + sized(number(len(names)) + entries))
