"""Renumbers a WebAssembly module so that gzip makes it smaller. What it computes stays the same.

python -m compress WASM_OPT MODULE
"""

import subprocess
import sys
from pathlib import Path

from compress.functions import named_in_order
from compress.variables import with_aligned_variables

FEATURES = "threads bulk-memory simd relaxed-simd exception-handling nontrapping-float-to-int"


def main(wasm_opt: str, path: str) -> None:
    def rewrite(option: str) -> None:
        features = [f"--enable-{feature}" for feature in FEATURES.split()]
        subprocess.run(
            [wasm_opt, *features, "--shrink-level=2", option, path, "-o", path], check=True
        )

    rewrite("--reorder-functions")
    # wasm-opt can sort by name, and renumbers the calls as it does.
    Path(path).write_bytes(named_in_order(with_aligned_variables(Path(path).read_bytes())))
    rewrite("--reorder-functions-by-name")


if __name__ == "__main__":
    main(*sys.argv[1:])
