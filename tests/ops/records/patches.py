import paddle.nn.functional as F
from spec import Case, Record, X

RECORDS = [
    Record(
        "unfold_patches",
        [Case(X(2, 2, 3, 3), 2), Case(X(1, 1, 4, 5), [2, 3], [2, 1], [1, 0, 2, 1], [2, 1])],
        reference=F.unfold,
    ),
    Record(
        "fold",
        [Case(X(2, 8, 4), 3, 2), Case(X(1, 6, 6), [4, 3], [2, 3], [1, 2], [0, 1], [1, 1])],
    ),
    Record("pixel_shuffle", [Case(X(1, 8, 2, 3), 2), Case(X(1, 2, 1, 8), 2, "NHWC")]),
    Record("pixel_unshuffle", [Case(X(1, 2, 4, 2), 2), Case(X(1, 2, 4, 2), 2, "NHWC")]),
    Record("channel_shuffle", [Case(X(2, 6, 1, 2), 2), Case(X(1, 2, 1, 6), 3, "NHWC")]),
]
