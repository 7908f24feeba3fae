"""What a program written for GPUs, several processes or static graphs meets."""

import io
import unittest
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module

import sampan as paddle
from sampan._bridge import place
from sampan._environment.aliases import install_aliases
from sampan.static import InputSpec


class Graphs(unittest.TestCase):
    def test_to_static_runs_the_code_as_written(self):
        calls = []

        @paddle.jit.to_static(input_spec=[InputSpec([None])], full_graph=True)
        @paddle.jit.not_to_static
        def square(x):
            calls.append(x.item())
            return x * x

        x = paddle.to_tensor([3.0], stop_gradient=False)
        (square(x) + square(x + 1)).backward()
        self.assertEqual((calls, x.grad.item()), ([3, 4], 14))
        layer = paddle.nn.Linear(1, 1)
        self.assertIs(paddle.jit.to_static(layer), layer)
        self.assertRaises(TypeError, paddle.jit.to_static, 3)

    def test_input_spec(self):
        spec = InputSpec([None, 3], "int64", "x")
        shown = "InputSpec(shape=(-1, 3), dtype=paddle.int64, name=x, stop_gradient=False)"
        self.assertEqual(repr(spec), shown)
        like = InputSpec.from_tensor(paddle.ones([4, 3], "int64"), "x")
        self.assertEqual({spec.unbatch().batch(4), like}, {like})
        self.assertRaises(TypeError, InputSpec, 3)
        self.assertRaises(ValueError, InputSpec, [1.5])
        self.assertRaises(ValueError, InputSpec([]).unbatch)

    def test_the_rest_says_that_it_is_out_of_scope(self):
        install_aliases()
        fluid = import_module("paddle.fluid")
        for attempt in [
            paddle.enable_static,
            lambda: paddle.static.data("x", [1]),
            lambda: paddle.static.nn.fc(None, 1),
            lambda: import_module("paddle.static.nn"),
            lambda: import_module("paddle.fluid.dygraph.nn"),
            lambda: fluid.layers.fc(None, 1),
            lambda: exec("class Net(fluid.dygraph.Layer): pass", {"fluid": fluid}),
            lambda: paddle.load("net", model_filename="net.pdmodel"),
            lambda: paddle.save(paddle.ones([1]), io.BytesIO(), use_binary_format=True),
        ]:
            self.assertRaisesRegex(NotImplementedError, r"out of Sampan's scope\. \w+", attempt)


class OneCpu(unittest.TestCase):
    def test_asking_for_a_gpu_warns_once(self):
        place._warn_of_no_gpu.cache_clear()
        with redirect_stderr(io.StringIO()) as warned:
            paddle.set_device("gpu:1")
            x = paddle.to_tensor([1.0], place=paddle.CUDAPlace(0))
            paddle.device.cuda.synchronize(0)
        self.assertEqual(len(warned.getvalue().splitlines()), 1)
        self.assertEqual((x.place, paddle.device.cuda.device_count()), (paddle.CPUPlace(), 0))

    def test_data_parallel_wraps_its_layer(self):
        dist = paddle.distributed
        dist.init_parallel_env()
        self.assertEqual(
            (dist.get_rank(), dist.get_world_size(), dist.ParallelEnv().nranks), (0, 1, 1)
        )
        layer = paddle.nn.Linear(2, 1)
        wrapped = paddle.DataParallel(layer)
        self.assertEqual(list(wrapped.state_dict()), ["weight", "bias"])
        wrapped.set_state_dict({"weight": paddle.ones([2, 1]), "bias": paddle.ones([1])})
        with wrapped.no_sync():
            (y := wrapped(paddle.to_tensor([2.0, 3.0]))).backward()
        self.assertEqual((y.item(), layer.weight.grad.tolist()), (6, [[2], [3]]))

    def test_spawn_runs_in_this_process(self):
        paddle.distributed.spawn((calls := []).append, args=(1,))
        self.assertRaises(NotImplementedError, paddle.distributed.spawn, calls.append, (2,), 2)
        self.assertEqual(calls, [1])

    def test_the_version_follows_the_dialect(self):
        self.assertEqual((paddle.version.full_version, paddle.version.cuda()), ("3.3.1", "False"))
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        with redirect_stdout(io.StringIO()) as printed, paddle.no_grad():
            paddle.version.show()
            paddle.utils.run_check()
        self.assertRegex(printed.getvalue(), r"(?s)major: 2\nminor: 3\n.*works well")
