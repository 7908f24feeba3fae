"""The native runner: `python -m sampan [--paddle 2] [--device gpu] FILE [args]`."""

import argparse
import sys

from sampan import set_dialect
from sampan._generated import ops
from sampan._runner.children import pass_on_to_children
from sampan._runner.script import run_script


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m sampan",
        description="Run a program in which `import paddle` gives Sampan.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--paddle", type=int, choices=(2, 3), default=3, help="the dialect (default: 3)"
    )
    parser.add_argument("--device", help="cpu (the default), gpu or gpu:N")
    # One positional, so that every word after the file reaches the program, `--` included.
    parser.add_argument(
        "program",
        nargs=argparse.PARSER,
        metavar="FILE",
        help="a .py or .ipynb file, then its arguments",
    )
    options = parser.parse_args()
    set_dialect(options.paddle)
    try:
        # A process joins its job at once, so that the job hears of even its earliest failure.
        ops.get_world_size()
        # Unlike `set_device`, this never settles for the CPU.
        if options.device is not None:
            ops.set_default_place(options.device)
    except (RuntimeError, ValueError) as error:
        parser.exit(2, f"sampan: {error}\n")
    pass_on_to_children()
    status = run_script(*options.program)
    if isinstance(status, int):
        return status
    import asyncio

    # `asyncio.run` would turn Ctrl-C into a cancellation, which a cell that computes never sees.
    return asyncio.new_event_loop().run_until_complete(status)


if __name__ == "__main__":
    sys.exit(main())
