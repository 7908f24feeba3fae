from spec import FLOATS, Case, Record, X

ONE_AXIS = [
    Case(X(6)),
    Case(X(2, 5), norm="ortho"),
    Case(X(4, 2), 7, 0, "forward"),
    Case(X(2, 8), n=3),
]
TWO_AXES = [Case(X(2, 3, 4)), Case(X(3, 2, 4), [5, 2], [2, 0], "ortho")]
MANY_AXES = [Case(X(2, 3, 2)), Case(X(2, 3, 4), s=[2, 5]), Case(X(3, 2, 3), axes=[2, 0])]
#: Two steps of Cooley and Tukey, a small prime alone, and one that takes Bluestein's way.
LONG = [Case(X(n)).where(dtypes=("complex128",), grad="paddle") for n in (66, 37, 257)]
DTYPES = {
    **dict.fromkeys(("fft", "ifft", "irfft", "hfft"), ("float64", "complex64", "complex128")),
    **dict.fromkeys(("rfft", "ihfft"), FLOATS),
}
FREQUENCIES = [Case(5), Case(4, 0.5, "float64"), Case(1)]
SHIFTS = [Case(X(3, 4)), Case(X(2, 5), 1), Case(X(3, 2, 3), [0, 2])]

RECORDS = [
    *(
        Record(name + suffix, cases, dtypes)
        for name, dtypes in DTYPES.items()
        for suffix, cases in (("", ONE_AXIS), ("2", TWO_AXES), ("n", MANY_AXES))
    ),
    *(Record(name, [Case(X(5))], ("int64",)) for name in ("fft", "rfft")),
    Record("fft", LONG),
    *(Record(name, FREQUENCIES) for name in ("fftfreq", "rfftfreq")),
    *(Record(name, SHIFTS) for name in ("fftshift", "ifftshift")),
]
