import numpy as np
import paddle
from paddle import metric

rng = np.random.RandomState(0)


def scores(*shape):
    return rng.rand(*shape).astype("float32")


classes = rng.randint(0, 4, 10)
for topk, name in [((1,), None), ((1, 3), None), ((2,), "top"), ((1, 9), None)]:
    meter = metric.Accuracy(topk, name)
    print(meter.name(), meter.accumulate())
    for pred, label in [
        (scores(10, 4), classes),
        (scores(10, 4), classes[:, None].astype("int32")),
        (scores(10, 4), np.eye(4, dtype="float32")[classes]),
        (scores(2, 5, 4), classes.reshape(2, 5, 1)),
        (np.ones([10, 4], "float32"), classes),
    ]:
        correct = meter.compute(paddle.to_tensor(pred), paddle.to_tensor(label))
        print(correct.shape, correct.dtype, meter.update(correct), meter.update(correct.numpy()))
    print([meter.accumulate()], meter.reset(), meter.accumulate())

for meter in (metric.Precision(), metric.Recall(name="found")):
    print(meter.name(), meter.accumulate())
    meter.update(scores(30, 1), rng.randint(0, 2, (30, 1)))
    meter.update(paddle.to_tensor([0.5, 0.5, 0.49, 1.0]), paddle.to_tensor([1, 0, 1, 1]))
    print([meter.accumulate()], meter.tp, meter.reset(), meter.accumulate())

for meter in (metric.Auc(), metric.Auc(num_thresholds=3, name="coarse")):
    meter.update(np.array([[0.0, 1.0], [1.0, 0.0]]), np.array([1, 1]))
    print(meter.name(), meter.accumulate())
    for _ in range(2):
        p = scores(40, 1)
        meter.update(np.hstack([1 - p, p]), (p + scores(40, 1) > 1).astype("int64"))
    print([meter.accumulate()], meter.reset(), meter.accumulate())

x, y = paddle.to_tensor(scores(10, 4)), paddle.to_tensor(classes[:, None])
correct, total = paddle.zeros([1], "int32"), paddle.zeros([1], "int32")
print(metric.accuracy(input=x, label=y), metric.accuracy(x, y, 2, correct, total), correct, total)

for mistake in [
    lambda: metric.Metric(),
    lambda: metric.accuracy(x, y.flatten()),
    lambda: metric.accuracy(x, y[:3]),
    lambda: metric.accuracy(x, y - 9),
    lambda: metric.accuracy(x, y.astype("float32")),
    lambda: metric.accuracy(x, y, 5),
    lambda: metric.Precision().update([1.0], [1]),
    lambda: metric.Auc().update(scores(3, 1), classes[:3]),
    lambda: metric.Auc().update(scores(3, 2) + 2, classes[:3]),
]:
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__)
