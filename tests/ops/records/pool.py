import numpy as np
import paddle
import paddle.nn.functional as F
from spec import Case, Data, Record, X, inf, ints, nan, positive


def averaged(*args, **kwargs):
    """Paddle's gradient holds one over the size of a window in float32, so it is only exact for
    powers of two."""
    return Case(*args, **kwargs).where(grad="differences")


def nan_wins(x, *_, **__):
    """Paddle skips NaN, and raises -inf to the lowest float32."""
    pairs = x.numpy().reshape(1, 1, -1, 2)
    return pairs.max(-1), (pairs.argmax(-1) + np.arange(0, x.size, 2)).astype("int32")


def same_with_mask(x, *_):
    """Paddle forgets SAME when it is asked for the mask."""
    return [y[..., :3] for y in F.max_pool1d(F.pad(x, [0, 1], value=-9), 2, 2, 0, True)]


def without_ceil_mode(pool):
    """Paddle adds a last window that starts past the input, and gives NaN or the lowest float32."""
    return lambda *args, ceil_mode: pool(*args)


def root_of_squares(x, *_):
    return paddle.linalg.norm(x.reshape([1, 1, -1, 2]), axis=-1)


RECORDS = [
    Record(
        "max_pool1d",
        [
            Case(X(2, 2, 7), 3, 2, 1, True),
            Case(X(1, 1, 5), 2, 2, 1, True, ceil_mode=True).where(
                reference=without_ceil_mode(F.max_pool1d)
            ),
            Case(X(1, 1, 5), 2, 2, "SAME", True).where(reference=same_with_mask),
            Case(
                Data([[[1, nan, nan, 2, -inf, -inf, inf, -inf, 3, 3]]]), 2, return_mask=True
            ).where(reference=nan_wins, grad=None),
        ],
    ),
    Record(
        "max_pool2d",
        [
            Case(X(2, 2, 4, 5), 2),
            Case(X(1, 2, 5, 6), [3, 2], [2, 1], [1, 0], True, True),
            Case(X(1, 5, 4, 2), 3, 2, "SAME", data_format="NHWC"),
            Case(X(1, 2, 1, 1), 2, 2),
            Case(Data([[[[1, 1, 0], [1, 1, 1]]]]), 2, 1).where(grad="paddle"),
        ],
    ),
    Record("max_pool3d", [Case(X(1, 2, 3, 4, 3), 2, [1, 2, 1], [0, 1, 0], True)]),
    Record(
        "avg_pool1d",
        [
            averaged(X(2, 2, 6), 3, 2, 1),
            Case(X(1, 1, 5), 2, 2, 1, ceil_mode=True).where(
                reference=without_ceil_mode(F.avg_pool1d)
            ),
            averaged(X(1, 2, 6), 3, 2, 1, False, True),
            averaged(X(1, 1, 6), 3, 2, [0, 1], False),
        ],
    ),
    Record(
        "avg_pool2d",
        [
            Case(X(2, 2, 4, 5), 2),
            averaged(X(1, 1, 5, 6), 3, 2, 1, True),
            averaged(X(1, 4, 4, 2), [3, 2], 2, "SAME", data_format="NHWC"),
            Case(X(1, 1, 4, 4), 2, 2, 1, divisor_override=8),
            Case(X(1, 2, 4, 4), 7),
        ],
    ),
    Record("avg_pool3d", [Case(X(1, 2, 3, 4, 3), 2, [1, 2, 1], [0, 1, 1], False, False)]),
    # Paddle takes the powers in float32.
    Record(
        "lp_pool1d",
        [
            Case(X(1, 2, 5), 2, 2, 2, 1).where(partly_float32=True, dtypes=("float64",)),
            Case(X(1, 2, 4), inf, 2).where(grad="differences"),
            Case(Data([[[0, 0, 3, 4]]]), 2, 2).where(reference=root_of_squares, grad="paddle"),
        ],
    ),
    Record("lp_pool2d", [Case(positive(1, 3, 4, 2), 3, 2, data_format="NHWC")], ("float32",)),
    Record("adaptive_avg_pool1d", [averaged(X(2, 2, 7), 3), Case(X(1, 1, 3), 5)]),
    Record(
        "adaptive_avg_pool2d",
        [averaged(X(2, 2, 3, 3), 1), averaged(X(1, 3, 5, 2), [None, 3], "NHWC")],
    ),
    Record("adaptive_avg_pool3d", [averaged(X(1, 2, 3, 4, 5), [2, 3, 2])]),
    Record("adaptive_max_pool1d", [Case(X(2, 2, 7), 3, True)]),
    Record("adaptive_max_pool2d", [Case(X(1, 2, 5, 4), [3, None]), Case(X(1, 2, 3, 5), 2, True)]),
    Record("adaptive_max_pool3d", [Case(X(1, 2, 3, 4, 5), 2, True)]),
    Record(
        "fractional_max_pool2d",
        [
            Case(X(1, 2, 7, 10), [5, 3], None, 0.3, True),
            Case(X(1, 1, 9, 7), [4, 3], [2, 3], 0.8, True),
        ],
    ),
    Record("fractional_max_pool3d", [Case(X(1, 1, 4, 5, 5), [3, 2, 3], random_u=0.6)]),
    Record("max_unpool1d", [Case(X(1, 2, 2), ints([[[1, 2], [0, 3]]]), 2)]),
    Record(
        "max_unpool2d",
        [Case(X(1, 1, 1, 2), Data([[[[5, 3]]]], "int32"), 2, output_size=[1, 1, 3, 5])],
    ),
    Record("max_unpool3d", [Case(X(1, 1, 1, 1, 2), Data([[[[[9, 2]]]]], "int32"), 2)]),
]
