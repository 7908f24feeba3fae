"""Runs with a GPU as the default device."""

import copy
import io
import pickle
import unittest

import numpy as np
import paddle
import torch
from paddle import nn

CPU, GPU, PINNED = paddle.CPUPlace(), paddle.CUDAPlace(0), paddle.CUDAPinnedPlace()


class Places(unittest.TestCase):
    def assert_at(self, place, *tensors):
        self.assertEqual([x.place for x in tensors], [place] * len(tensors))

    def test_new_tensors_go_to_the_default_place_or_the_given_one(self):
        array = np.arange(3.0)
        self.assertEqual(paddle.get_device(), "gpu:0")
        self.assert_at(GPU, paddle.to_tensor(array), paddle.Tensor(array), paddle.rand([2]))
        self.assert_at(GPU, paddle.to_tensor(paddle.ones([1]).cpu()), nn.Linear(1, 1).bias)
        for place in (CPU, GPU, PINNED, paddle.CUDAPlace(1)):
            made = [paddle.to_tensor(data, place=place) for data in (1, [1.5], array)]
            self.assert_at(place, *made, paddle.arange(3, device=place))
            self.assertEqual(made[2].numpy().tolist(), [0, 1, 2])
            self.assertIn(f"place={place}", str(made[0]))
        self.assert_at(CPU, *nn.Conv2D(1, 1, 1, device="cpu").parameters())

    def test_a_tensor_moves_and_its_gradient_comes_back(self):
        x = paddle.to_tensor([1.0, 2.0], place=CPU, stop_gradient=False)
        there = x.cuda(1, blocking=False)
        self.assertEqual((there.device, there.get_device(), there.is_cuda), ("cuda:1", 1, True))
        self.assertIs(there.cuda(1), there)
        self.assert_at(PINNED, x.pin_memory(), x.to(PINNED, "float64"))
        self.assert_at(there.place, x.to(there), there.to("int32"), there + np.ones(2, "float32"))
        (there * there).sum().backward()
        self.assertEqual((x.grad.place, x.grad.tolist()), (CPU, [2, 4]))

    def test_set_device_changes_what_gpu_stands_for(self):
        self.addCleanup(paddle.set_device, "gpu:0")
        self.assertEqual(paddle.set_device("gpu:1"), paddle.CUDAPlace(1))
        paddle.set_device("cpu")
        self.assert_at(paddle.CUDAPlace(1), paddle.ones([1]).cuda())
        self.assertRaisesRegex(RuntimeError, "numbered 0 to 1", paddle.set_device, "gpu:2")

    def test_a_layer_that_moves_trains_as_one_that_stays(self):
        self.addCleanup(paddle.set_flags, paddle.get_flags("FLAGS_cudnn_allow_tf32"))
        paddle.set_flags({"FLAGS_cudnn_allow_tf32": False})

        def trained(later):
            paddle.set_device("cpu")
            paddle.seed(1)
            net = nn.Sequential(nn.Conv2D(1, 2, 3), nn.BatchNorm2D(2), nn.Flatten())
            clip = nn.ClipGradByGlobalNorm(0.1)
            optimizer = paddle.optimizer.Momentum(0.1, parameters=net.parameters(), grad_clip=clip)
            images, labels = paddle.randn([4, 1, 4, 4]), paddle.arange(4)
            for place in ("cpu", later, later):
                nn.functional.cross_entropy(net.to(place)(images), labels).backward()
                optimizer.step()
                optimizer.clear_grad()
            self.assert_at(paddle.ones([1]).to(later).place, *net.state_dict().values())
            return net.eval()(images).numpy()

        self.addCleanup(paddle.set_device, "gpu:0")
        np.testing.assert_allclose(trained("gpu"), trained("cpu"), atol=1e-5)

    def test_what_is_stored_opens_at_the_default_place(self):
        state = {"w": paddle.arange(3.0).cuda(1), "mask": paddle.ones([2], "bool").cpu()}
        for options in ({}, {"safetensors": True}):
            paddle.save(state, file := io.BytesIO(), **options)
            loaded = paddle.load(io.BytesIO(file.getvalue()))
            self.assert_at(GPU, *loaded.values())
            self.assertEqual(loaded["w"].tolist(), [0, 1, 2])
        self.assert_at(state["w"].place, pickle.loads(pickle.dumps(state))["w"])
        self.assert_at(CPU, copy.deepcopy(state)["mask"])

    def test_a_loader_feeds_its_place(self):
        rows = [(np.ones(2), 1)] * 4
        self.assert_at(GPU, *next(iter(paddle.io.DataLoader(rows, batch_size=2))))
        self.assert_at(PINNED, *next(iter(paddle.io.DataLoader(rows, places=PINNED))))

    def test_each_gpu_has_its_own_random_state(self):
        states = paddle.get_cuda_rng_state()
        first = paddle.rand([3], device="gpu:1").tolist()
        paddle.set_cuda_rng_state([state.cpu() for state in states])
        self.assertEqual(paddle.rand([3], device="gpu:1").tolist(), first)

    def test_a_fault_is_raised_by_the_next_read(self):
        picked = paddle.arange(3)[paddle.to_tensor([5])]
        self.assertRaisesRegex(IndexError, "index 5 is out of range", picked.numpy)
        picked = nn.functional.embedding(paddle.to_tensor([5]), paddle.ones([3, 1]))
        self.assertRaisesRegex(ValueError, "^embedding: ", picked.nonzero)
        self.assertRaises(MemoryError, paddle.zeros, [2**40])
        before = paddle.device.cuda.memory_allocated()
        x = paddle.ones([250])
        self.assertEqual(paddle.device.cuda.memory_allocated() - before, 1000)
        self.assertRaises(BufferError, x.__dlpack__)

    def test_bfloat16_is_native_only_on_a_newer_gpu(self):
        self.assertTrue(torch.cuda.is_bf16_supported(including_emulation=False))
        paddle.set_device("gpu:1")
        self.addCleanup(paddle.set_device, "gpu:0")
        self.assertFalse(paddle.cuda.is_bf16_supported(including_emulation=False))

    def test_the_torch_spelling_has_the_same_places(self):
        x = torch.ones(2, device="cuda:1")
        self.assertEqual((x.device, x.is_cuda), (torch.device("cuda:1"), True))
        self.assertEqual({y.device for y in (torch.zeros_like(input=x), x.new_ones(1))}, {x.device})
        self.assertEqual(repr(x), "tensor([1., 1.], device='cuda:1')")
        self.assertEqual(repr(x.cpu()), "tensor([1., 1.])")


unittest.main()
