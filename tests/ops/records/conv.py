import paddle.nn.functional as F
from spec import Case, Record, X


def in_float32(x, weight):
    """Paddle has no float16 kernel on a CPU."""
    return F.conv2d(x.astype("float32"), weight.astype("float32")).astype("float16")


CASES = {
    "conv1d": [
        Case(X(2, 2, 7), X(3, 2, 3), X(3), 2, 1),
        Case(X(1, 8, 4), X(2, 2, 2), None, 1, [2, 0], 3, 2, "NLC"),
        Case(X(1, 1, 2), X(3, 1, 3), stride=2),
    ],
    "conv2d": [
        Case(X(2, 2, 4, 3), X(3, 2, 3, 2), X(3), padding=1),
        Case(X(1, 2, 5, 6), X(4, 2, 2, 2), None, [2, 1], [1, 0, 0, 2], [1, 2]),
        Case(X(1, 3, 4, 5), X(3, 1, 3, 3), X(3), 2, "SAME", groups=3),
        Case(X(1, 1, 4, 4), X(1, 1, 3, 3), padding="same", dilation=2),
        Case(X(1, 4, 3, 3), X(6, 2, 1, 1), padding="VALID", groups=2),
        Case(X(1, 1, 3, 3), X(3, 1, 2, 2), padding=[[0, 0], [0, 0], [0, 1], [2, 0]]),
        Case(X(1, 3, 3, 2), X(3, 2, 2, 2), X(3), 1, [[0, 0], [1, 0], [0, 1], [0, 0]], 1, 1, "NHWC"),
        Case(X(2, 2, 1, 2), X(3, 2, 3, 4), None, [1, 2], [1, 4], [1, 2]),
        Case(X(0, 1, 3, 3), X(2, 1, 2, 2)).where(grad=None),
        Case(X(1, 2, 3, 3), X(3, 2, 2, 2)).where(
            dtypes=("float16",), reference=in_float32, conditioning=1
        ),
    ],
    "conv3d": [
        Case(X(1, 2, 3, 3, 4), X(3, 2, 2, 2, 2), X(3), [1, 2, 2], [1, 0, 1]),
        Case(X(1, 3, 2, 3, 2), X(2, 1, 2, 1, 2), dilation=[2, 1, 1], groups=2, data_format="NDHWC"),
    ],
    "conv1d_transpose": [
        Case(X(2, 3, 4), X(3, 2, 3), X(2), 2, 1, 1),
        Case(X(1, 5, 2), X(2, 2, 3), None, 2, "SAME", groups=2, data_format="NLC"),
    ],
    "conv2d_transpose": [
        Case(X(2, 3, 2, 3), X(3, 2, 3, 2), X(2), 2, [1, 0], [0, 1]),
        Case(X(1, 2, 2, 2), X(2, 1, 2, 2), stride=3, dilation=2, output_size=[8, 7]),
        Case(X(1, 4, 2, 3), X(4, 2, 4, 3), stride=2, padding="SAME", groups=2),
        Case(X(1, 3, 2, 3), X(3, 2, 2, 2), X(2), padding=[1, 0, 0, 1], data_format="NHWC"),
    ],
    "conv3d_transpose": [Case(X(1, 3, 2, 2, 2), X(3, 1, 2, 2, 3), X(1), [2, 1, 2], [0, 0, 1])],
}
RECORDS = [Record(op, cases, conditioning=4) for op, cases in CASES.items()]
