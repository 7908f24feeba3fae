import numpy as np
import paddle
from spec import Case, Data, Record, X, inf, ints, positive

A = X(2, 3)
CHANCES = X(2, 3, low=0, high=1)
ANSWERS, SIGNS = Data([[1, 0, 0], [0, 1, 1]]), Data([[1, -1, -1], [-1, 1, 1]])
REDUCTIONS = ("mean", "sum", "none")


def reduced(*args, **kwargs):
    return [Case(*args, **kwargs, reduction=r) for r in REDUCTIONS]


def gives(values, *args, **kwargs):
    """A case at an extreme, which arithmetic settles."""
    return Case(*args, **kwargs, reduction="none").where(
        grad=None, reference=lambda x, *_, **__: np.array(values, x.numpy().dtype)
    )


def log_loss(input, label, epsilon=1e-4):
    return -label * paddle.log(input + epsilon) - (1 - label) * paddle.log(1 - input + epsilon)


# Paddle has no gradient for the labels of some losses, nor for the variance of the Gaussian one, so
# finite differences check those.
RECORDS = [
    Record("square_error_cost", [Case(A, A), Case(A, X(3))]),
    Record("mse_loss", [*reduced(A, A), Case(X(3), X(3, 1))]),
    Record("l1_loss", [*reduced(A, A), Case(A, X(3)), Case(ANSWERS, ANSWERS).where(grad="paddle")]),
    Record(
        "smooth_l1_loss",
        [
            *reduced(A, A),
            Case(A, A, "none", 2.5),
            Case(A, A, "none", 2.5, False),
            gives([inf, inf], Data([inf, -inf]), Data([0, 0])),
            gives([1, 0], Data([-1, 0]), Data([0, 0]), delta=0.0, is_huber=False),
        ],
    ),
    Record(
        "kl_div",
        [
            *reduced(A, CHANCES),
            Case(A, CHANCES, "batchmean"),
            Case(X(), positive(), "batchmean"),
            Case(A, A, "none", True),
            Case(Data([-inf, 1, 1]), Data([0, 0, -1]), "none").where(grad=None),
            gives([0], Data([-1]), Data([-inf]), log_target=True),
        ],
        grad="differences",
    ),
    Record(
        "poisson_nll_loss",
        [
            *reduced(A, positive(2, 3)),
            Case(positive(2, 3), X(2, 3, low=0), False, True, 0.25, "none"),
            Case(X(2), Data([0, 3]), full=True).where(grad="differences"),
        ],
    ),
    Record(
        "gaussian_nll_loss",
        [
            *reduced(A, A, positive(2, 3)),
            Case(A, A, positive(2), True),
            Case(A, A, positive(2, 1)),
            Case(X(2), X(2), Data([0, 1]), epsilon=0.25).where(grad=None),
        ],
        grad="differences",
    ),
    Record(
        "dice_loss",
        [
            Case(CHANCES, ints([[2], [0]])),
            Case(X(2, 2, 3, low=0, high=1), ints([[[2], [0]], [[1], [1]]]), 0.25),
        ],
    ),
    Record(
        "binary_cross_entropy",
        [
            *reduced(CHANCES, CHANCES),
            Case(CHANCES, ANSWERS, positive(3)),
            Case(Data([0, 1, 0, 1]), Data([0, 1, 1, 0]), reduction="none").where(grad=None),
        ],
        grad="differences",
    ),
    Record(
        "binary_cross_entropy_with_logits",
        [
            *reduced(A, CHANCES),
            Case(A, ANSWERS, positive(2, 1), pos_weight=positive(3)),
            Case(Data([0, 0]), Data([1, 0])),
            Case(X(2), Data([1, -100]), reduction="none").where(grad=None),
            gives([0, 0, 1e8, inf], Data([inf, -inf, 1e8, -inf]), Data([1, 0, 0, 1])),
        ],
        grad="differences",
    ),
    Record(
        "log_loss",
        [
            Case(X(3, 1, low=0, high=1), Data([[1], [0], [1]])).where(dtypes=("float32",)),
            # Paddle has no float64 kernel.
            Case(X(3, 1, low=0, high=1), Data([[1], [0], [1]]), 0.25).where(reference=log_loss),
        ],
    ),
    Record(
        "sigmoid_focal_loss",
        [*reduced(A, ANSWERS), Case(A, CHANCES, positive(1), 0.5, 1.5)],
        grad="differences",
    ),
    Record(
        "soft_margin_loss",
        [
            *reduced(A, SIGNS),
            Case(X(2), ints([1, -1])),
            gives([1000, 0], Data([1000, 1000]), Data([-1, 1])),
        ],
    ),
    Record("multi_label_soft_margin_loss", [*reduced(A, ANSWERS), Case(A, ANSWERS, positive(3))]),
]
