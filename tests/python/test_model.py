"""What `Model` does beyond the programs that real Paddle recorded."""

import csv
import io
import sys
import unittest
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np

import sampan as paddle
from sampan import callbacks, nn
from sampan.static import InputSpec

ONE = np.ones([1, 1], "float32")


def counter(network=None):
    """Each batch of ones has the gradient 1, so the weight falls by the number of batches."""
    layer = nn.Linear(1, 1, nn.initializer.Constant(0), bias_attr=False)
    model = paddle.Model(network(layer) if network else layer)
    model.prepare(paddle.optimizer.SGD(1.0, model.parameters()), lambda y, label: y.mean())
    return model, layer.weight


class Stream(paddle.io.IterableDataset):
    def __iter__(self):
        return iter([(ONE[0], ONE[0])] * 9)


class Fitting(unittest.TestCase):
    def test_a_stream_leaves_no_gradient_unused(self):
        model, weight = counter()
        with redirect_stdout(io.StringIO()) as printed:
            model.fit(Stream(), batch_size=2, accumulate_grad_batches=3, log_freq=4)
        self.assertEqual(weight.item(), -5)
        self.assertIn("step   4 - loss: -3.0000", printed.getvalue())

    def test_num_iters_counts_training_batches_and_ends_only_its_own_run(self):
        model, weight = counter()
        batches = [(ONE, ONE)] * 3
        model.fit(batches, batches, num_iters=7, verbose=0)
        self.assertEqual(weight.item(), -7)
        model.fit(
            batches, batches, epochs=4, verbose=0, callbacks=callbacks.EarlyStopping(verbose=0)
        )
        model.fit(batches, epochs=2, verbose=0)
        self.assertEqual(weight.item(), -7 - 3 - 6)

    def test_networks_whose_forward_names_no_input(self):
        class Starred(nn.Sequential):
            def forward(self, *inputs):
                return self[0](*inputs)

        for wrapper in (paddle.DataParallel, Starred):
            model, weight = counter(wrapper)
            model.fit([(ONE, ONE)], verbose=0)
            self.assertEqual(
                (weight.item(), model.predict([ONE], verbose=0)[0][0].item()), (-1, -1)
            )

    def test_the_older_dialect(self):
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        model = paddle.Model(nn.Linear(1, 2, nn.initializer.Constant(0)))
        optimizer = paddle.optimizer.SGD(1.0, model.parameters())
        model.prepare(optimizer, nn.CrossEntropyLoss(), paddle.metric.Accuracy())
        batch = ONE, np.array([[1]])
        (loss,), (accuracy,) = model.train_batch(*batch)
        self.assertEqual((round(float(loss[0]), 4), accuracy), (0.6931, 0))
        model.fit([batch], verbose=0)
        self.assertRegex(
            repr(model.evaluate([batch], verbose=0)), r"^{'loss': \[0.\d+\], 'acc': 1.0}$"
        )

    def test_bfloat16_results_are_numbers(self):
        net = nn.Linear(1, 1, nn.initializer.Constant(3), False).bfloat16()
        model, one = paddle.Model(net), paddle.ones([1, 1], "bfloat16")
        model.prepare(loss=nn.MSELoss())
        self.assertEqual(model.evaluate([(one, one)], verbose=0), {"loss": [4]})
        self.assertEqual(model.predict_batch(one)[0].tolist(), [[3]])

    def test_metrics_take_16_bit_scores_as_they_are(self):
        precision, auc = paddle.metric.Precision(), paddle.metric.Auc()
        labels = paddle.to_tensor([0, 1])
        precision.update(paddle.to_tensor([0.5 - 2**-9, 1], "bfloat16"), labels)
        auc.update(paddle.to_tensor([[1, 0], [0, 1]], "bfloat16"), labels)
        self.assertEqual((precision.accumulate(), auc.accumulate()), (1, 1))

    def test_the_gradients_of_a_loss_are_cleared_too(self):
        model, shift = paddle.Model(nn.Identity()), nn.Parameter(paddle.zeros([1]))
        model.prepare(paddle.optimizer.SGD(1.0, [shift]), lambda output, label: shift.sum())
        model.fit([(ONE, ONE)] * 3, verbose=0)
        self.assertEqual(shift.item(), -3)

    def test_outputs_of_one_axis_stack(self):
        model = paddle.Model(nn.Flatten(0))
        (joined,) = model.predict(
            [np.ones([2, 1]), np.zeros([1, 1])], stack_outputs=True, verbose=0
        )
        self.assertEqual(joined.tolist(), [1, 1, 0])

    def test_refusals_change_nothing(self):
        model, weight = counter()
        batches = [(ONE, ONE)]
        for kind, cause, attempt in [
            (AssertionError, "prepare", lambda: paddle.Model(nn.ReLU()).fit(batches)),
            (AssertionError, "train_data", lambda: model.fit()),
            (AssertionError, "eval_freq", lambda: model.fit(batches, eval_freq=0)),
            (ValueError, "log_freq", lambda: model.fit(batches, log_freq=0)),
            (ValueError, "no batch", lambda: model.fit([], verbose=0)),
            (AssertionError, "a Metric", lambda: model.prepare(metrics=["acc"])),
            (TypeError, "loss", lambda: model.prepare(loss="mse")),
            (ValueError, "level", lambda: model.prepare(amp_configs="O7")),
            (AssertionError, "InputSpec", lambda: paddle.Model(nn.ReLU(), [[1, 2]])),
            (ValueError, "input_spec", lambda: paddle.Model(nn.ReLU()).save("net", training=False)),
            (NotImplementedError, "ROC", lambda: paddle.metric.Auc("PR")),
        ]:
            self.assertRaisesRegex(kind, cause, attempt)
        model.fit(batches, verbose=0)
        self.assertEqual(weight.item(), -1)


class Curves(unittest.TestCase):
    def fit(self, plot, visualdl=None):
        """Two epochs of two batches, twice. Returns the rows of the log, if it is a CSV file."""
        batches = [(ONE, ONE)] * 2
        sys.modules["visualdl"] = visualdl
        self.addCleanup(sys.modules.pop, "visualdl")
        with TemporaryDirectory() as folder, mock.patch("builtins.plot", plot, create=True):
            callback = callbacks.VisualDL(Path(folder, "日志/a"))
            for _ in range(2):
                counter()[0].fit(batches, batches, epochs=2, verbose=0, callbacks=callback)
            logs = [log.read_text() for log in Path(folder).glob("日志/a/scalars.csv")]
        rows = csv.DictReader("".join(logs).splitlines())
        return [(row["tag"], int(row["step"]), float(row["value"])) for row in rows]

    def test_each_value_is_drawn_and_logged(self):
        points = []
        rows = self.fit(lambda *point: points.append(point))
        train = [("train/loss", step, 1 - step) for step in (1, 2, 3, 4)]
        for got, (first, second) in ((points, (2, 4)), (rows, (0, 1))):
            run = [*train[:2], ("eval/loss", first, -2), *train[2:], ("eval/loss", second, -4)]
            self.assertEqual(got, run * 2)

    def test_a_full_chart_does_not_end_the_training(self):
        with self.assertWarnsRegex(UserWarning, "full, so it is only logged"):
            self.assertEqual(len(self.fit(mock.Mock(side_effect=ValueError("full")))), 12)

    def test_the_visualdl_package_writes_the_log_where_it_is_installed(self):
        visualdl = mock.Mock()
        self.assertEqual(self.fit(None, visualdl), [])
        writer = visualdl.LogWriter.return_value
        writer.add_scalar.assert_called_with(tag="eval/loss", value=-4, step=1)
        self.assertEqual(writer.close.call_count, 2)


class Loading(unittest.TestCase):
    def test_a_mismatch_is_refused_or_skipped(self):
        old, new = (paddle.Model(nn.Sequential(nn.Linear(2, 2), nn.Linear(2, n))) for n in (1, 3))
        before = [x.tolist() for x in new.parameters()]
        with TemporaryDirectory() as folder:
            old.save(path := Path(folder, "net-0.5"))
            self.assertRaisesRegex(ValueError, r"1.weight is float32 \[2, 1\]", new.load, path)
            self.assertEqual([x.tolist() for x in new.parameters()], before)
            with self.assertWarnsRegex(UserWarning, "skipped 1.weight"):
                new.load(f"{path}.pdparams", skip_mismatch=True)
            self.assertRaisesRegex(AssertionError, "no file", new.load, folder)
        wanted = [x.tolist() for x in old.parameters()[:2]] + before[2:]
        self.assertEqual([x.tolist() for x in new.parameters()], wanted)

    def test_an_older_state_does_not_outlive_its_weights(self):
        model = paddle.Model(nn.Linear(1, 1))
        with TemporaryDirectory() as folder:
            for steps in (1, 0):
                model.prepare(paddle.optimizer.Adam(parameters=model.parameters()), nn.MSELoss())
                for _ in range(steps):
                    model.train_batch(ONE, ONE)
                model.save(Path(folder, "net"))
                self.assertEqual(len(paddle.load(Path(folder, "net.pdopt"))), 8 * steps)


class Inspecting(unittest.TestCase):
    def test_the_network_is_left_as_it_was(self):
        net = nn.Sequential(nn.Linear(3, 2), nn.Dropout())
        net[1].eval()
        with redirect_stdout(io.StringIO()):
            self.assertRaises(ValueError, paddle.summary, net, (1, 4))
            self.assertRaises(ValueError, paddle.flops, net, [1, 4])
            self.assertEqual(paddle.flops(net[0], [5, 3]), 5 * 3 * 2)
        self.assertEqual([layer.training for layer in net], [True, False])
        self.assertEqual((net.buffers(), len(net[0]._forward_post_hooks)), ([], 0))

    def test_the_totals_count_each_parameter_once(self):
        net = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
        net[1].weight = net[0].weight
        net.own = net.create_parameter([7])
        with redirect_stdout(io.StringIO()):
            self.assertEqual(paddle.summary(net, (1, 2))["total_params"], 4 + 2 + 2 + 7)

    def test_a_spec_gives_its_dtype(self):
        model = paddle.Model(nn.Embedding(5, 2), InputSpec([None, 3], "int64"))
        with redirect_stdout(io.StringIO()):
            self.assertEqual(model.summary()["total_params"], 10)
