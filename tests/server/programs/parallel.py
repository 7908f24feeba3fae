"""Runs in two processes at once."""

import unittest

import numpy as np
import paddle
import paddle.distributed as dist
from paddle import nn
from paddle.io import DataLoader, DistributedBatchSampler, TensorDataset

dist.init_parallel_env()
RANK = dist.get_rank()
numbers = np.random.RandomState(0)
DATA = TensorDataset([paddle.to_tensor(numbers.randn(60, n), "float32") for n in (5, 2)])


def mlp(seed):
    paddle.seed(seed)
    return nn.Sequential(nn.Linear(5, 16), nn.ReLU(), nn.Linear(16, 2))


def adam(net):
    return paddle.optimizer.Adam(0.01, parameters=net.parameters())


def trained(net, loader):
    optimizer = adam(net)
    for _ in range(5):
        for x, y in loader:
            nn.functional.mse_loss(net(x), y).backward()
            optimizer.step()
            optimizer.clear_grad()
    return net


class Branches(nn.Layer):
    def __init__(self):
        super().__init__()
        self.branches = nn.LayerList([nn.Linear(1, 1, bias_attr=False) for _ in range(3)])

    def forward(self, x):
        return self.branches[RANK](x)


class Parallel(unittest.TestCase):
    def assert_same_weights(self, got, want):
        self.assertEqual(list(got.state_dict()), list(want.state_dict()))
        for name, x in want.state_dict().items():
            np.testing.assert_allclose(got.state_dict()[name].numpy(), x.numpy(), 0, 1e-5)

    def test_two_reach_the_weights_of_one_with_the_doubled_batch(self):
        self.assertEqual((dist.get_world_size(), dist.ParallelEnv().rank), (2, RANK))
        loader = DataLoader(DATA, batch_sampler=DistributedBatchSampler(DATA, 8))
        together = trained(paddle.DataParallel(mlp(RANK)), loader)
        self.assert_same_weights(together, trained(mlp(0), DataLoader(DATA, batch_size=16)))
        self.assertIn(str(together.parameters()[0].place), ("Place(cpu)", f"Place(gpu:{RANK})"))

    def test_so_does_a_model_which_evaluates_on_all_the_data(self):
        model = paddle.Model(net := mlp(RANK))
        model.prepare(adam(net), nn.MSELoss())
        model.fit(DATA, DATA, batch_size=8, epochs=5, shuffle=False, verbose=0)
        self.assert_same_weights(net, trained(mlp(0), DataLoader(DATA, batch_size=16)))
        self.assertEqual(len(model.predict(DATA, 8, stack_outputs=True, verbose=0)[0]), 60)

    def test_collectives(self):
        ops = dist.ReduceOp
        for op, want in {ops.SUM: 5, ops.MAX: 3, ops.MIN: 2, ops.PROD: 6, ops.AVG: 2.5}.items():
            dist.all_reduce(x := paddle.to_tensor([2.0 + RANK]), op).wait()
            self.assertEqual(x.item(), want)
        dist.broadcast(x := paddle.to_tensor([RANK == 1, RANK == 0]), src=1)
        self.assertEqual(x.tolist(), [True, False])
        self.assertRaisesRegex(ValueError, "no process 2", dist.broadcast, x, 2)

    def test_gathering_and_reducing_to_one(self):
        dist.all_gather(parts := [], paddle.to_tensor([RANK, 7]))
        self.assertEqual([x.tolist() for x in parts], [[0, 7], [1, 7]])
        dist.all_gather(parts, paddle.to_tensor([3, RANK]))
        self.assertEqual([x.tolist() for x in parts], [[3, 0], [3, 1]])
        dist.reduce(x := paddle.to_tensor([2.0 + RANK]), dst=1)
        self.assertEqual(x.item(), [2, 5][RANK])

    def test_sync_batch_norm_is_batch_norm_over_both_batches(self):
        x, weights = np.random.RandomState(1).randn(2, 5, 3, 4).astype("float32")
        own = slice(0, 2) if RANK == 0 else slice(2, 5)

        def through(layer, rows):
            given = paddle.to_tensor(x[rows], stop_gradient=False)
            (y := layer(given)).backward(paddle.to_tensor(weights[rows]))
            return y, given.grad

        plain, synced = nn.BatchNorm1D(3), nn.SyncBatchNorm(3)
        for got, want in zip(through(synced, own), through(plain, slice(5)), strict=True):
            np.testing.assert_allclose(got.numpy(), want.numpy()[own], 0, 1e-5)
        self.assert_same_weights(synced, plain)
        dist.all_reduce(synced.weight.grad)
        np.testing.assert_allclose(synced.weight.grad.numpy(), plain.weight.grad.numpy(), 0, 1e-5)

    def test_a_pass_after_one_that_failed_averages_all_that_has_added_up(self):
        def fail(_):
            raise KeyError

        net = paddle.DataParallel(nn.Linear(1, 1))
        x = paddle.to_tensor([1.0 + RANK], stop_gradient=False) * 1
        hook, y = x.register_hook(fail), net(x)
        self.assertRaises(KeyError, y.backward, retain_graph=True)
        hook.remove()
        y.backward()
        self.assertEqual(net._layers.weight.grad.item(), 3)

    def test_all_skip_a_step_in_which_one_overflows(self):
        net, scaler = paddle.DataParallel(nn.Linear(1, 1)), paddle.amp.GradScaler()
        before = net._layers.weight.item()
        scaler.scale(net(paddle.to_tensor([1e38 * RANK]))).backward()
        scaler.step(adam(net))
        self.assertEqual(net._layers.weight.item(), before)

    def test_no_sync_puts_the_averaging_off(self):
        net, x = paddle.DataParallel(nn.Linear(1, 1)), paddle.to_tensor([1.0 + RANK])
        with net.no_sync():
            net(x).backward()
        self.assertEqual(net._layers.weight.grad.item(), 1 + RANK)
        net(x).backward()
        self.assertEqual(net._layers.weight.grad.item(), 3)

    def test_unused_parameters_must_be_announced(self):
        net, x = paddle.DataParallel(Branches()), paddle.to_tensor([4.0])
        with self.assertRaisesRegex(RuntimeError, "find_unused_parameters=True"):
            net(x).backward()
        net = paddle.DataParallel(Branches(), find_unused_parameters=True)
        net(x).backward()
        self.assertEqual([p.grad and p.grad.item() for p in net.parameters()], [2, 2, None])


unittest.main()
