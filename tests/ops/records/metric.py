import paddle
from spec import Case, Data, Record, X, ints


def labels(rows, classes):
    return X(rows, 1, low=0, high=classes, dtype="int64")


RECORDS = [
    Record(
        "accuracy",
        [
            Case(X(12, 3), labels(12, 3)),
            Case(X(12, 5), labels(12, 5), k=3),
            Case(Data([[1.0, 1.0], [2.0, 2.0], [0.0, 1.0]]), ints([[0], [1], [7]])),
            Case(X(4, 2), Data([[0], [1], [1], [0]], "int32")),
            Case(X(0, 3), labels(0, 3)),
        ],
        reference=paddle.metric.accuracy,
        grad=None,
    )
]
