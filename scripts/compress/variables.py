"""Starts every function's own variables at one number, whatever its count of parameters.

The first of them is mostly the frame pointer, which a fifth of all instructions read. With one
number everywhere, like code has like bytes. The gap is filled with variables that nothing uses.
"""

from compress.binary import (
    function_bodies,
    instructions,
    number,
    parameter_counts,
    read_number,
    with_bodies,
)

FIRST_VARIABLE = 10
I32 = b"\x7f"
LOCAL_GET, LOCAL_TEE = 0x20, 0x22


def aligned(body: bytes, parameters: int) -> bytes:
    groups, start = read_number(body, 0)
    gap = FIRST_VARIABLE - parameters
    if groups == 0 or gap <= 0:
        return body
    end = start
    for _ in range(groups):
        end = read_number(body, end)[1] + 1

    def moved(instruction: bytes) -> bytes:
        if not LOCAL_GET <= instruction[0] <= LOCAL_TEE:
            return instruction
        index, _ = read_number(instruction, 1)
        return instruction[:1] + number(index + gap if index >= parameters else index)

    declarations = number(groups + 1) + number(gap) + I32 + body[start:end]
    return declarations + b"".join(map(moved, instructions(body[end:])))


def with_aligned_variables(module: bytes) -> bytes:
    bodies = map(aligned, function_bodies(module), parameter_counts(module))
    return with_bodies(module, list(bodies))
