"""Runs a program on Sampan, and compares what it prints with a recording."""

import io
import math
import os
import re
from contextlib import redirect_stdout
from itertools import zip_longest
from tempfile import TemporaryDirectory

import sampan
from sampan._environment.aliases import install_aliases
from sampan.utils import unique_name

_DECIMAL = re.compile(r"-?\d+\.\d*(?:e[-+]?\d+)?")
_STATED = re.compile(r"^# tolerance: (\S+)", re.MULTILINE)
#: A few roundings of float32.
_TOLERANCE = 4e-6


def printed_by(path):
    install_aliases()
    home, stdout = os.getcwd(), io.StringIO()
    with TemporaryDirectory() as folder, redirect_stdout(stdout), unique_name.guard():
        os.chdir(folder)
        try:
            exec(compile(path.read_text("utf-8"), path, "exec"), {"__name__": "__main__"})
        finally:
            os.chdir(home)
            sampan.set_default_dtype("float32")
    return stdout.getvalue()


def differences(path):
    """The lines that differ from the recording in their text, or in a number beyond rounding.

    A line `# tolerance: T` in the program sets how much that is, as does one that it prints.
    """
    stated = _STATED.search(path.read_text("utf-8"))
    tolerance = float(stated[1]) if stated else _TOLERANCE

    def close(got, want):
        # Two spellings of one value, such as `1.` and `1.0`, differ in format and not in rounding.
        if float(got) == float(want):
            return got == want
        return math.isclose(float(got), float(want), rel_tol=tolerance, abs_tol=tolerance / 10)

    recorded = path.with_suffix(".out").read_text("utf-8")
    lines = zip_longest(printed_by(path).splitlines(), recorded.splitlines(), fillvalue="<end>")
    found = []
    for number, (got, want) in enumerate(lines, 1):
        if stated := _STATED.match(want):
            tolerance = float(stated[1])
        if _DECIMAL.split(got.rstrip()) != _DECIMAL.split(want.rstrip()) or not all(
            map(close, _DECIMAL.findall(got), _DECIMAL.findall(want))
        ):
            found.append(f"line {number}: {got!r}, recorded {want!r}")
    return found
