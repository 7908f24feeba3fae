"""Says how an outcome on Sampan differs from the one on the original library."""

import re
from itertools import zip_longest

import numpy as np

#: A few roundings of float32, and for values near zero one rounding of 1.
TOLERANCE = {"rtol": 2e-6, "atol": 1.5e-7}
_DECIMAL = re.compile(r"-?\d+\.\d*(?:e[-+]?\d+)?")


def _same_number(got, want):
    # Two spellings of one value, such as `1.` and `1.0`, differ in format and not in rounding.
    if float(got) == float(want):
        return got == want
    return np.isclose(float(got), float(want), **TOLERANCE)


def _same_line(got, want):
    return _DECIMAL.split(got.rstrip()) == _DECIMAL.split(want.rstrip()) and all(
        map(_same_number, _DECIMAL.findall(got), _DECIMAL.findall(want))
    )


def _stdout_differences(got, want):
    pairs = zip_longest(got.splitlines(), want.splitlines(), fillvalue="<no line>")
    for number, (line, wanted) in enumerate(pairs, 1):
        if not _same_line(line, wanted):
            yield f"line {number} of stdout is {line!r}, not {wanted!r}"


def _tensor_differences(path, got, want):
    for attribute in ("shape", "dtype", "stop_gradient"):
        found, wanted = getattr(got, attribute), getattr(want, attribute)
        if found != wanted:
            yield f"{path}.{attribute} is {found}, not {wanted}"
    if got.values is None or want.values is None:
        if got.values is not want.values:
            yield f"{path} has elements in only one of the libraries"
        return
    found, wanted = got.values.ravel(), want.values.ravel()
    if found.size != wanted.size:
        yield f"{path} has {found.size} elements, not {wanted.size}"
        return
    inexact = wanted.dtype.kind in "fc"
    same = np.isclose(found, wanted, equal_nan=True, **TOLERANCE) if inexact else found == wanted
    for i in np.flatnonzero(~same):
        yield f"element {i} of {path} is {found[i]}, not {wanted[i]}"


def _differences(got, want):
    yield from _stdout_differences(got.stdout, want.stdout)
    for path in sorted(got.tensors.keys() ^ want.tensors.keys()):
        yield f"{path} is a tensor only in {'Sampan' if path in got.tensors else 'the original'}"
    for path, wanted in want.tensors.items():
        yield from _tensor_differences(path, got.tensors[path], wanted)


def _form(outcome):
    tensors = {k: (x.shape, x.dtype, x.stop_gradient) for k, x in outcome.tensors.items()}
    return outcome.error, "".join(_DECIMAL.sub("0.", outcome.stdout).split()), tensors


def differ_only_in_values(got, want):
    return _form(got) == _form(want)


def first_difference(got, want):
    """None if the outcomes match."""
    return got.error or next(_differences(got, want), None)
