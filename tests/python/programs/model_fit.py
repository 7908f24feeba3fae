# tolerance: 2e-5
import io
import os
import re
from contextlib import contextmanager, redirect_stdout

import numpy as np
import paddle
from paddle import callbacks, metric, nn
from paddle.static import InputSpec


@contextmanager
def section(title):
    """Prints what the block prints, without what depends on the clock or the folder."""
    with redirect_stdout(io.StringIO()) as printed, paddle.utils.unique_name.guard():
        paddle.seed(1)
        yield
    text = printed.getvalue().replace(os.getcwd(), ".").replace("\b", "")
    text = re.sub(r"\d+[mu]?s/step *|ETA: \w+|[\d.]+ (samples/)?sec", "TIME", text)
    print(f"# {title}\n" + text.replace("\r", "<CR>"))


class Points(paddle.io.Dataset):
    def __init__(self, count):
        self.x = np.random.RandomState(count).randn(count, 4).astype("float32")

    def __len__(self):
        return len(self.x)

    def __getitem__(self, i):
        return self.x[i], self.x[i, :3].argmax(keepdims=True)


def prepared(rate=0.5, metrics=None):
    model = paddle.Model(nn.Sequential(nn.Linear(4, 8), nn.Tanh(), nn.Linear(8, 3)))
    optimizer = paddle.optimizer.Momentum(rate, 0.5, parameters=model.parameters())
    model.prepare(optimizer, nn.CrossEntropyLoss(), metrics)
    return model


train, test = Points(50), Points(11)

with section("lines"):
    model = prepared(metrics=metric.Accuracy(topk=(1, 2)))
    print(model.fit(train, test, batch_size=4, epochs=3, eval_freq=2, log_freq=5))
    print(model.evaluate(test, batch_size=3, log_freq=2))
    (batches,) = model.predict(test, batch_size=4, verbose=2)
    print(type(batches), [batch.shape for batch in batches])
    print(model.predict(test, 4, stack_outputs=True, verbose=0)[0][-1].tolist())

with section("bars and timings"):
    model = prepared(metrics=[metric.Accuracy()])
    model.fit(train, test, batch_size=(8, 6), verbose=1, log_freq=3, drop_last=True, shuffle=False)
    model.predict(test, batch_size=3)
    model.evaluate(test, batch_size=4, verbose=3, log_freq=2)

with section("loaders, accumulation and limits"):
    model = prepared()
    loader = paddle.io.DataLoader(train, batch_size=7)
    model.fit(loader, epochs=2, log_freq=4, accumulate_grad_batches=3)
    model.fit(loader, num_iters=10, log_freq=4)
    print(model.evaluate(test, num_iters=2))

with section("single batches"):
    x, y = train.x[:5], np.array([[0], [1], [2], [1], [0]])
    for model in (prepared(), prepared(metrics=metric.Accuracy())):
        for result in (model.train_batch([x], [y], update=False), model.train_batch([x], [y])):
            print(type(result), len(result), float(np.sum(result[0])), result[1:])
        print(model.network.training, np.shape(model.eval_batch([x], [y])[0]), model.mode)
        print(model.network.training, model.predict_batch(x)[0][0].tolist(), model.mode)
    model.prepare(metrics=metric.Accuracy())
    print(model.evaluate(test, verbose=0), model.eval_batch([x], [y]))


class Twin(nn.Layer):
    def __init__(self):
        super().__init__()
        self.left, self.right = nn.Linear(4, 1), nn.Linear(4, 2)

    def forward(self, a, b):
        return self.left(a), self.right(b)


class Spread(metric.Metric):
    def name(self):
        return "spread"

    def reset(self):
        self.seen = []

    def update(self, left, right, label):
        self.seen.append((type(left).__name__, float(np.ptp(right))))

    def accumulate(self):
        return max(self.seen)[1]


with section("two inputs, two losses and a metric of one's own"):
    batches = [{"z": x[:, :1], "b": x * k, "a": x} for k in (1, 2, 3)]
    specs = [InputSpec([None, 4], name=name) for name in "ab"]
    for model in (
        paddle.Model(Twin()),
        paddle.Model(Twin(), specs, InputSpec([None, 1], name="z")),
    ):
        (spread := Spread()).reset()
        model.prepare(
            paddle.optimizer.SGD(0.05, model.parameters()),
            lambda left, right, z: [((left - z) ** 2).mean(), right.abs().mean() / 1e4],
            spread,
        )
        model.fit(batches, log_freq=1)
        print([len(output) for output in model.predict(batches, verbose=0)])


class Witness(callbacks.Callback):
    def on_train_begin(self, logs=None):
        print(self.params)

    def on_epoch_begin(self, epoch, logs=None):
        print("epoch", epoch, "at", self.model._optimizer.get_lr())

    def on_train_batch_end(self, step, logs=None):
        print(step, [logs[key] for key in ("step", "batch_size", "loss", "acc")])

    def on_eval_begin(self, logs=None):
        print(logs)


for extra in ([], [callbacks.LRScheduler(by_step=False, by_epoch=True)]):
    with section("a schedule"):
        model = prepared(paddle.optimizer.lr.StepDecay(0.5, 1, 0.5), metric.Accuracy())
        model.fit(train, test, 30, epochs=2, verbose=0, callbacks=[Witness(), *extra])

with section("checkpoints"):
    model = prepared()
    model.fit(train, batch_size=25, epochs=3, save_dir="run", save_freq=2, verbose=0)
    print(sorted(os.listdir("run")))
with section("resumed"):
    for options in ({}, {"reset_optimizer": True}):
        with paddle.utils.unique_name.guard():
            model = prepared()
            model.load("run/final", **options)
            model.fit(train, batch_size=20, log_freq=1)

for options in [
    {"patience": 2, "min_delta": 0.05},
    {"monitor": "acc", "patience": 1},
    {"monitor": "acc", "mode": "min", "patience": 2, "save_best_model": False},
    {"baseline": 0.0, "patience": 2, "save_best_model": False},
    {},
]:
    with section(f"early stopping with {options}"):
        model, stopper = prepared(metrics=metric.Accuracy()), callbacks.EarlyStopping(**options)
        model.fit(train, test, 25, 20, save_dir="run", save_freq=99, verbose=0, callbacks=stopper)
        print(float(stopper.best_value), model.stop_training)

with section("a plateau"):
    model = prepared()
    reducer = callbacks.ReduceLROnPlateau("loss", 0.5, 2, min_delta=10, cooldown=2, min_lr=0.0625)
    model.fit(train, test, 25, 18, verbose=0, callbacks=reducer)
    print(model._optimizer.get_lr())
