import paddle
import paddle.nn.functional as F
from spec import Case, Record, X, ints

COSINES, LABELS = X(3, 4, low=-0.9, high=0.9), ints([2, 0, 3])
ADAPTIVE = (X(3, 4), [[X(3, 2), X(2, 1)], [X(3, 1), X(1, 3)]], [2, 3, 6])


def margin_cross_entropy(x, label, m1=1.0, m2=0.5, m3=0.0, scale=64.0, **options):
    """Paddle has this only on a GPU."""
    own = F.one_hot(label, x.shape[1]) > 0
    scores = scale * paddle.where(own, paddle.cos(m1 * paddle.acos(x) + m2) - m3, x)
    losses = paddle.logsumexp(scores, 1, True) - scores[own].unsqueeze(1)
    return (losses, F.softmax(scores)) if options else losses.mean()


RECORDS = [
    Record(
        "hsigmoid_loss",
        [
            Case(X(3, 2), ints([0, 4, 2]), 5, X(4, 2)),
            Case(X(3, 2), ints([[0], [3], [2]]), 4, X(3, 2), X(3, 1)),
            Case(
                *(X(2, 2), ints([0, 1]), 3, X(3, 2), X(3, 1)),
                path_table=ints([[0, 2, -1], [0, 1, 2]]),
                path_code=ints([[1, 0, -1], [0, 1, 1]]),
            ),
        ],
    ),
    Record(
        "adaptive_log_softmax_with_loss",
        [
            Case(X(5, 3), ints([1, 5, 2, 0, 3]), *ADAPTIVE, X(4)),
            Case(X(2, 3), ints([1, 0]), *ADAPTIVE),
            Case(X(3), ints(4), *ADAPTIVE),
        ],
    ),
    Record(
        "margin_cross_entropy",
        [
            Case(COSINES, LABELS).where(dtypes=("float64",)),
            Case(COSINES, LABELS, 1.5, 0.25, 0.125, 2.0, return_softmax=True, reduction=None),
        ],
        reference=margin_cross_entropy,
    ),
    Record(
        "class_center_sample",
        # `seed` does not reach Paddle's draws, so these leave them no choice.
        [Case(ints([3, 0, 3, 1]), 4, 4), Case(ints([7, 2, 5, 2]), 8, 2)],
        grad=None,
    ),
]
