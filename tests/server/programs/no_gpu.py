import unittest

import paddle


class NoGpu(unittest.TestCase):
    def test_the_build_says_what_it_has(self):
        self.assertTrue(paddle.is_compiled_with_cuda() and paddle.is_compiled_with_distribute())
        self.assertEqual((paddle.device.cuda.device_count(), paddle.get_device()), (0, "cpu"))
        self.assertEqual(paddle.version.cuda(), "13.0")
        paddle.device.cuda.empty_cache()

    def test_every_way_of_asking_for_one_is_an_error(self):
        x = paddle.ones([2])
        for ask in [
            lambda: paddle.set_device("gpu"),
            lambda: paddle.to_tensor(1, place=paddle.CUDAPlace(0)),
            lambda: paddle.to_tensor(1, place=paddle.CUDAPinnedPlace()),
            lambda: paddle.zeros([1], device="cuda"),
            lambda: paddle.nn.Linear(1, 1).to("gpu"),
            x.cuda,
        ]:
            self.assertRaisesRegex(RuntimeError, "no GPU can be used here", ask)
        self.assertEqual((x + x).tolist(), [2, 2])


unittest.main()
