import numpy as np
import paddle
import paddle.nn.functional as F
from spec import Case, Data, Record, X, inf, nan

WIDE = X(11, low=-8, high=8)
KINKS = Data([-3, -1, -0.5, 0, 0.5, 1, 3, 6])
EXTREMES = Data([nan, inf, -inf, 1e30, -1e30])
RECTIFIED = [nan, inf, 0, 1e30, 0]


def limits(values, *args, **kwargs):
    """What arithmetic gives for EXTREMES, where Paddle often has NaN."""
    return Case(EXTREMES, *args, **kwargs).where(
        grad=None, reference=lambda x, *_, **__: np.array(values, x.numpy().dtype)
    )


def kinks(*args):
    return Case(KINKS, *args).where(grad="paddle")


def single(*args, **kwargs):
    """Paddle rounds most settings to float32, so one that this would change is checked there."""
    return Case(*args, **kwargs).where(dtypes=("float32",))


def tempered(x, temperature):
    """Paddle's gradient lacks the division by the temperature."""
    return F.softmax(paddle.log(F.gumbel_softmax(x)) / temperature)


def straight_through(x, hard):
    """Paddle's gradient of a hard draw is zero."""
    soft = F.gumbel_softmax(x)
    paddle.seed(1)
    return F.gumbel_softmax(x.detach(), hard=hard) + (soft - soft.detach())


RECORDS = [
    Record("relu", [Case(WIDE), kinks(), limits(RECTIFIED)]),
    Record("relu6", [Case(WIDE), kinks(), limits([nan, 6, 0, 6, 0])]),
    Record(
        "leaky_relu",
        [
            Case(WIDE),
            Case(X(2, 3), -1.5),
            kinks(),
            limits([nan, inf, -inf, 1e30, -0.5e30], 0.5),
            limits(RECTIFIED, 0.0),
        ],
    ),
    Record(
        "prelu",
        [
            Case(X(2, 3), X(1)),
            Case(X(), X()),
            Case(X(2, 3, 2), X(3)),
            Case(X(1, 2, 2, 3), X(3), "NHWC"),
            kinks(Data([0.25])),
            limits([nan, inf, -inf, 1e30, -0.5e30], Data([0.5])),
        ],
    ),
    Record(
        "rrelu",
        [Case(WIDE), Case(X(2, 3), 0.25, 0.5, False), single(WIDE, training=False), kinks()],
    ),
    Record("thresholded_relu", [Case(WIDE), Case(WIDE, -0.5, 2.0), kinks(), limits(RECTIFIED)]),
    Record("hardtanh", [Case(WIDE), Case(WIDE, -2.5, 4.0), kinks(), limits([nan, 1, -1, 1, -1])]),
    Record("hardsigmoid", [Case(WIDE, 0.125, 0.25), single(WIDE), limits([nan, 1, 0, 1, 0])]),
    Record("hardswish", [Case(WIDE), kinks(), limits(RECTIFIED)]),
    Record("hardshrink", [Case(WIDE, 2.0), kinks(), limits(EXTREMES.elements)]),
    Record("softshrink", [Case(WIDE, 2.0), kinks(), limits(EXTREMES.elements)]),
    Record(
        "maxout",
        [
            Case(X(2, 6, 1, 2), 3),
            Case(X(1, 2, 1, 4), 2, -1),
            Case(Data([[[[1]], [[1]]]]), 2).where(grad="paddle"),
        ],
    ),
    Record("elu", [Case(WIDE), Case(WIDE, 0.5), kinks(0.5), limits([nan, inf, -1, 1e30, -1])]),
    Record("celu", [Case(WIDE), Case(WIDE, 0.5), kinks(0.5), limits([nan, inf, -1, 1e30, -1])]),
    Record(
        "selu", [Case(WIDE, 1.5, 0.5), single(WIDE), limits([nan, inf, -2, 2e30, -2], 2.0, 1.0)]
    ),
    Record(
        "gelu",
        [
            *(Case(WIDE, approximate) for approximate in (False, True, "tanh", "none")),
            Case(X()),
            Case(Data([0])),
            limits(RECTIFIED),
            limits(RECTIFIED, True),
        ],
    ),
    Record("swish", [Case(WIDE), Case(Data([0])), limits(RECTIFIED)]),
    Record(
        "silu",
        [Case(WIDE), Case(WIDE, True).where(reference=lambda x, _: F.silu(x)), limits(RECTIFIED)],
    ),
    Record("mish", [Case(WIDE), Case(Data([0])), limits(RECTIFIED)]),
    Record("softplus", [Case(WIDE), Case(WIDE, 2.0, 5.0), Case(WIDE, -0.5), limits(RECTIFIED)]),
    Record("log_sigmoid", [Case(WIDE), Case(Data([0])), limits([nan, 0, -inf, 0, -1e30])]),
    Record("softsign", [Case(X(2, 3)), Case(Data([0.0])).where(grad="paddle")]),
    Record("tanhshrink", [Case(WIDE), limits(EXTREMES.elements)]),
    Record("glu", [Case(X(2, 4)), Case(X(2, 3), 0)]),
    Record("swiglu", [Case(X(2, 4)), Case(X(2, 3), X(2, 3))]),
    Record(
        "gumbel_softmax",
        [
            Case(X(2, 4)),
            Case(X(3, 2), axis=0),
            Case(X(2, 4), 0.5).where(reference=tempered),
            Case(X(3, 4), hard=True).where(grad="paddle", reference=straight_through),
        ],
    ),
]
