import paddle.nn.functional as F
from spec import Case, Data, Record, X, ints, positive

A = X(3, 4)
SIGNS = ints([1, -1, -1])
CLASSES = ints([2, 0, 3])


def reduced(*args, **kwargs):
    return [Case(*args, **kwargs, reduction=r) for r in ("mean", "sum", "none")]


def npair_loss(anchor, positive, labels, l2_reg):
    """Paddle's own takes only float32."""
    same = (labels[:, None] == labels).astype(anchor.dtype)
    matching = (-F.log_softmax(anchor @ positive.T) * same).sum(1) / same.sum(1)
    return (matching + l2_reg / 4 * (anchor**2 + positive**2).sum(1)).mean()


RECORDS = [
    Record("margin_ranking_loss", reduced(A, A, Data([1, -1, -1, 1]), 0.25)),
    Record("hinge_embedding_loss", [*reduced(X(2, 3), SIGNS, 2.0), Case(X(3), ints([1, 0, -1]))]),
    Record(
        "cosine_embedding_loss",
        [*reduced(A, A, SIGNS, -0.75), Case(X(4), X(4), ints([1]), reduction="none")],
    ),
    Record(
        "triplet_margin_loss",
        [*reduced(A, A, A), Case(A, A, A, 4.0, 4.0, 0.25, True), Case(X(4), X(4), X(4), 9.0)],
    ),
    Record(
        "triplet_margin_with_distance_loss",
        [*reduced(A, A, A), Case(A, A, A, margin=4.0, swap=True)],
    ),
    Record(
        "multi_margin_loss",
        [
            *reduced(A, CLASSES, margin=2.0),
            Case(A, CLASSES, 2, 0.5, positive(4), "none"),
        ],
    ),
    Record(
        "multi_label_margin_loss",
        [
            *reduced(A, ints([[3, 0, -1, 1], [1, 1, 2, -1], [-1, 0, 0, 0]])),
            Case(X(1, 2), ints([[0, 1]])),
        ],
    ),
    Record(
        "npair_loss",
        [
            Case(A, A, ints([1, 0, 1])).where(dtypes=("float32",)),
            Case(A, A, ints([1, 0, 1]), 0.5).where(reference=npair_loss),
        ],
    ),
    Record(
        "normalize",
        [
            Case(A),
            Case(A, 1.0, 0),
            Case(X(2, 2, 3), 4.0, -1),
            Case(Data([[0, 0], [3, 4]])).where(grad=None),
            Case(A, epsilon=16.0).where(grad="differences"),
        ],
    ),
    Record(
        "pairwise_distance",
        [Case(A, A), Case(A, X(4), 1.0, 0.25, True), Case(A, A, float("inf"), 0.0)],
    ),
    Record(
        "cosine_similarity",
        [
            Case(A, A),
            Case(A, X(1, 4), 0),
            Case(X(2, 1, 3), X(1, 2, 3), -1),
            Case(Data([[0, 0]]), Data([[3, 4]])).where(grad=None),
            Case(X(2, 0), X(2, 0)).where(grad=None),
        ],
    ),
]
