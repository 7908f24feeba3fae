import numpy as np
import paddle.nn.functional as F
from spec import Case, Data, Record, X, inf, ints, positive

LABELS, COLUMN = ints([2, 0, 3]), ints([[2], [0], [3]])
SOFT = Data([[0.5, 0.25, 0, 0.25], [0, 1, 0, 0], [0.125, 0.125, 0.25, 0.5]])
PIXELS = ints([[0, 2], [1, 1]])
REDUCTIONS = ("mean", "sum", "none")


def chances(*shape):
    return X(*shape, low=0, high=1)


def gives(value):
    return lambda x, *args, **kwargs: np.array(value, x.numpy().dtype)


def without_last_item(x, label, *args, **kwargs):
    return F.cross_entropy(x[:-1], label[:-1], *args, **kwargs)


def classes_last(x, label, *args, axis, **kwargs):
    label = label.moveaxis(axis, -1) if label.ndim == x.ndim else label
    return F.cross_entropy(x.moveaxis(axis, -1), label, *args, **kwargs)


# Paddle has no gradient for a soft label, and takes it to add up to one.
def soft(*args, **kwargs):
    return Case(*args, **kwargs).where(grad="differences")


RECORDS = [
    Record(
        "cross_entropy",
        [
            *(Case(X(3, 4), y, reduction=r) for y in (LABELS, COLUMN) for r in REDUCTIONS),
            *(Case(X(3, 4), LABELS, positive(4), 0, r) for r in REDUCTIONS),
            Case(X(3, 4), COLUMN, positive(4)),
            Case(X(3, 4), LABELS, ignore_index=3),
            Case(X(3, 4), Data([2, 0, 3], "int32")),
            Case(X(3, 4), Data([2, 0, 3], "float32")).where(dtypes=("float32",)),
            Case(X(4), ints(1), reduction="none"),
            Case(X(2, 2, 3), PIXELS, reduction="none"),
            Case(X(2, 3, 2), PIXELS, axis=1, reduction="none"),
            Case(X(2, 3, 2), PIXELS, positive(3), 2, axis=1),
            Case(X(2, 3), ints([1, 1]), ignore_index=1),
            Case(X(0, 3), ints([])).where(grad=None),
            Case(chances(3, 4), LABELS, use_softmax=False),
            Case(Data([[0, 1], [0.5, 0.5]]), ints([1, 0]), use_softmax=False).where(grad="paddle"),
            *(soft(X(3, 4), SOFT, reduction=r, soft_label=True) for r in REDUCTIONS),
            soft(X(3, 4), SOFT, positive(4), soft_label=True),
            soft(X(3, 4), SOFT, soft_label=True, axis=0, reduction="none"),
            soft(chances(3, 4), SOFT, soft_label=True, use_softmax=False),
            soft(X(3, 4), SOFT, label_smoothing=0.25),
            *(Case(X(3, 4), LABELS, reduction=r, label_smoothing=0.25) for r in REDUCTIONS),
            Case(X(3, 4), LABELS, positive(4), label_smoothing=0.25),
            # Paddle smooths and weighs soft labels along the last axis, whatever `axis` is.
            Case(X(2, 4, 2), PIXELS, axis=1, label_smoothing=0.5).where(reference=classes_last),
            soft(X(3, 4), SOFT, positive(3), soft_label=True, axis=0).where(
                reference=classes_last, grad="differences"
            ),
            # Paddle's mean counts the items with a negative ignore_index, and smoothing refuses it.
            Case(X(3, 4), ints([2, 0, -100])).where(reference=without_last_item),
            Case(X(3, 4), ints([2, 0, -100]), positive(4), label_smoothing=0.25).where(
                reference=without_last_item
            ),
            Case(Data([[0, 0], [0, 0]]), ints([0, -100])).where(
                reference=gives(np.log(2)), grad=None
            ),
            # Paddle clips the scores at 64 below the largest.
            Case(Data([[1e8, 1e8], [0, 1000], [0, -inf]]), ints([0, 0, 0]), reduction="none").where(
                reference=gives([np.log(2), 1000, 0]), grad=None
            ),
            Case(Data([[0, -inf]]), Data([[1, 0]]), soft_label=True).where(grad=None),
        ],
    ),
    Record(
        "softmax_with_cross_entropy",
        [
            Case(X(3, 4), COLUMN),
            Case(X(3, 4), COLUMN, ignore_index=0),
            Case(X(3, 4), COLUMN, return_softmax=True).where(grad="differences"),
            Case(X(2, 3), ints([[1, 0, 1]]), axis=0),
            soft(X(3, 4), SOFT, True),
            # Paddle 2 takes these labels, and Paddle 3 fails to reshape them.
            Case(X(3, 4), LABELS).where(
                reference=lambda x, y: F.softmax_with_cross_entropy(x, y.unsqueeze(-1))
            ),
        ],
    ),
    Record(
        "nll_loss",
        [
            *(Case(X(3, 4), LABELS, reduction=r) for r in REDUCTIONS),
            Case(X(3, 4), COLUMN, reduction="none"),
            Case(X(3, 4), ints([2, -100, 1])),
            Case(X(2, 3), ints([-100, -100])).where(grad="differences"),
            Case(X(3, 4), LABELS, positive(4), 0).where(grad="differences"),
            Case(X(2, 3, 2), PIXELS, reduction="none"),
            Case(X(1, 3, 2, 2), ints([[[0, 2], [1, 1]]]), positive(3)).where(grad="differences"),
        ],
    ),
    Record(
        "label_smooth",
        [
            Case(SOFT, epsilon=0.25),
            Case(SOFT, chances(1, 4), 0.5).where(grad="differences"),
            Case(SOFT).where(dtypes=("float32",)),
        ],
    ),
]
