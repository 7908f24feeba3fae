"""The peak memory of attention with its gradient, in MB. Linux only.

python bench/python/attention_memory.py sampan|torch
"""

import sys
from pathlib import Path

from library import Library

SHAPE = [1, 4096, 8, 64]


def status(field: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def attend(lib: Library, shape: list[int]) -> None:
    q, k, v = (lib.variable(lib.module.randn(shape)) for _ in range(3))
    lib.attention(q, k, v).sum().backward()


if __name__ == "__main__":
    library = Library(sys.argv[1])
    # A small round first, so that loading code and starting threads are not counted.
    attend(library, [1, 64, 8, 64])
    before = status("VmRSS")
    attend(library, SHAPE)
    print(round((status("VmHWM") - before) / 1e6))
