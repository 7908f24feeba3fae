"""Puts the functions of a WebAssembly module in an order that compresses well.

gzip finds a repeat only within the last 32 KB, so each function is followed by the one that has
most in common with those just before it. The order changes no instruction.

    python order_functions.py WASM_OPT MODULE
"""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path

IMPORTS, CODE = 2, 10
FUNCTION, MEMORY = 0, 2
#: A lower index takes one byte in a call. The most called functions get those.
SHORT_INDICES = 128
#: Functions are compared by their substrings of this length, except those that many of them have.
GRAM, COMMON = 6, 64
#: After so many bytes of code, a likeness counts for half.
HALF_LIFE = 20000
#: A likeness counts per byte of a function and of this many more, so that short ones do not win.
PADDING = 400
FEATURES = "threads bulk-memory simd relaxed-simd exception-handling nontrapping-float-to-int"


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


def order_by_likeness(bodies: list[bytes]) -> list[int]:
    holders = defaultdict(list)
    for index, body in enumerate(bodies):
        for gram in dict.fromkeys(body[at : at + GRAM] for at in range(len(body) - GRAM + 1)):
            holders[gram].append(index)
    # A rare substring counts for more, since a common one is likely to be near already.
    shared: list[defaultdict[int, float]] = [defaultdict(float) for _ in bodies]
    for indices in holders.values():
        for index in indices if 1 < len(indices) < COMMON else ():
            for other in indices:
                shared[index][other] += 2 / len(indices)

    order, left = [], dict.fromkeys(range(len(bodies)))
    scores: dict[int, float] = {}
    while left:
        best = max(
            scores, key=lambda i: scores[i] / (len(bodies[i]) + PADDING), default=next(iter(left))
        )
        order.append(best)
        del left[best]
        fading = 0.5 ** (len(bodies[best]) / HALF_LIFE)
        scores = {i: score * fading for i, score in scores.items() if i != best and score > 0.3}
        for index, likeness in shared[best].items():
            if index in left:
                scores[index] = scores.get(index, 0) + likeness
    return order


def with_names(module: bytes, names: list[str]) -> bytes:
    """Adds a name section for the functions."""
    entries = b"".join(number(index) + sized(name.encode()) for index, name in enumerate(names))
    return module + b"\0" + sized(sized(b"name") + b"\1" + sized(number(len(names)) + entries))


def main(wasm_opt: str, path: str) -> None:
    def rewrite(option: str) -> None:
        features = [f"--enable-{feature}" for feature in FEATURES.split()]
        subprocess.run(
            [wasm_opt, *features, "--shrink-level=2", option, path, "-o", path], check=True
        )

    rewrite("--reorder-functions")
    module = Path(path).read_bytes()
    bodies, imported = function_bodies(module), count_imported_functions(module)
    most_called, others = bodies[: SHORT_INDICES - imported], bodies[SHORT_INDICES - imported :]
    ranks = list(range(imported))
    for group in most_called, others:
        rank_of = {index: rank for rank, index in enumerate(order_by_likeness(group), len(ranks))}
        ranks += [rank_of[index] for index in range(len(group))]
    # wasm-opt can sort by name, and renumbers the calls as it does.
    Path(path).write_bytes(with_names(module, [f"f{rank:06}" for rank in ranks]))
    rewrite("--reorder-functions-by-name")


if __name__ == "__main__":
    main(*sys.argv[1:])
