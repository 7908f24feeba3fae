from spec import Case, Data, Record, positive

HZ, MELS = Data([0.0, 60.0, 900.0, 1100.0, 8000.0]), Data([0.0, 3.0, 14.0, 16.0, 40.0])


def htk_hz(mel, htk):
    """In float32, Paddle loses digits when it subtracts the 1."""
    return (700 * (10 ** (mel.astype("float64") / 2595) - 1)).astype(mel.dtype)


RECORDS = [
    Record("hz_to_mel", [Case(HZ), Case(HZ, True)]),
    Record("mel_to_hz", [Case(MELS), Case(MELS, True).where(reference=htk_hz)]),
    Record("mel_frequencies", [Case(6), Case(5, 50.0, 4000.0, True, "float64")]),
    Record("fft_frequencies", [Case(8000, 8), Case(8000, 5)]),
    Record(
        "compute_fbank_matrix",
        [
            Case(8000, 16, 4),
            Case(8000, 16, 3, 100.0, 3000.0, True, None, "float64"),
            Case(8000, 16, 3, norm=2.0, dtype="float64"),
        ],
    ),
    Record(
        "power_to_db",
        [
            Case(positive(2, 3)),
            Case(positive(5), 2.0, 1.5, None),
            Case(Data([0.0, 1.0, 3.0, 400.0]), top_db=24.0),
        ],
    ),
    Record("create_dct", [Case(3, 4), Case(2, 5, None, "float64")]),
]
