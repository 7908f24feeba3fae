import numpy as np
import paddle
import paddle.nn.functional as F
from spec import Case, Data, Record, X, positive


def root_mean_square(x, shape, weight=1):
    """Paddle has no kernel for a CPU."""
    axes = list(range(-len(shape), 0))
    return x * paddle.rsqrt(x.square().mean(axes, True) + float(np.float32(1e-5))) * weight


def with_channels_first(x, **options):
    """Paddle ignores the format."""
    return F.instance_norm(x.transpose([0, 2, 1])).transpose([0, 2, 1])


def moments(n):
    return X(n), positive(n)


def training(*shape, channels, **options):
    return Case(X(*shape), *moments(channels), X(channels), X(channels), True, **options)


RECORDS = [
    Record(
        "batch_norm",
        [
            training(3, 2, 3, 4, channels=2),
            training(5, 3, channels=3, momentum=0.5, epsilon=1e-3),
            training(2, 3, 2, channels=2, data_format="NLC"),
            training(1, 2, 1, 1, channels=2).where(grad="differences"),
            # Outside training, Paddle's gradient takes these moments for constants.
            Case(X(2, 2, 3), *moments(2), use_global_stats=False).where(grad="differences"),
            Case(X(2, 2, 9), *moments(2), X(2), X(2)).where(grad="paddle"),
            training(2, 2, 3, channels=2, use_global_stats=True).where(grad="paddle"),
        ],
        conditioning=4,
    ),
    Record(
        "layer_norm",
        [
            Case(X(2, 3, 9), 9, X(9), X(9)),
            Case(X(2, 3, 2), [3, 2], None, X(6), 1e-3),
            Case(Data([[1000, 1001, 1003, 1004]]), [4]).where(dtypes=("float32",)),
        ],
        conditioning=4,
    ),
    Record(
        "group_norm",
        [
            Case(X(2, 4, 2, 3), 2, 1e-3, X(4), X(4)),
            # Paddle's gradient is wrong in this format.
            Case(X(2, 3, 6), 3, data_format="NLC").where(grad="differences"),
        ],
        conditioning=4,
    ),
    Record(
        "instance_norm",
        [
            Case(X(2, 3, 2, 3), weight=X(3), bias=X(3)),
            Case(X(2, 4, 3), data_format="NLC").where(reference=with_channels_first),
        ],
        conditioning=4,
    ),
    Record(
        "rms_norm", [Case(X(2, 5), [5], X(5)), Case(X(2, 2, 3), [2, 3])], reference=root_mean_square
    ),
    Record(
        "local_response_norm",
        [
            Case(X(2, 5, 2, 2), 3, 0.5).where(grad="differences"),
            Case(X(1, 3, 6), 4, 0.25, 0.5, 2.0, "NLC"),
        ],
    ),
]
