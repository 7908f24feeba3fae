"""What `paddle.device` and `paddle.cuda` do on a CPU."""

import time
import unittest

import sampan as paddle
from sampan import cuda, device


class Devices(unittest.TestCase):
    def test_events_measure_the_time_between_them(self):
        start, end = cuda.Event(enable_timing=True), cuda.Event(enable_timing=True)
        self.assertRaisesRegex(RuntimeError, "record both", start.elapsed_time, end)
        before = time.perf_counter()
        start.record()
        time.sleep(0.01)
        cuda.current_stream().record_event(end)
        self.assertTrue(9 <= start.elapsed_time(end) <= (time.perf_counter() - before) * 1000)

    def test_a_stream_is_current_until_its_block_ends(self):
        outer, inner = device.current_stream(), device.Stream("cpu")
        with self.assertRaises(KeyError), cuda.stream(inner):
            self.assertIs(device.current_stream(), inner)
            raise KeyError
        self.assertIs(device.current_stream(), outer)

    def test_random_numbers_repeat_from_a_seed_or_a_state(self):
        cuda.manual_seed_all(11)
        state, first = cuda.get_rng_state(), paddle.rand([3]).tolist()
        self.assertEqual(paddle.random.initial_seed(), 11)
        cuda.set_rng_state(state)
        self.assertEqual(paddle.rand([3]).tolist(), first)
        picked = paddle.compat.seed()
        self.assertEqual(paddle.random.initial_seed(), picked)

    def test_a_name_that_a_tutorial_builds_from_the_cpu_is_the_cpu(self):
        place = paddle.CPUPlace()
        self.assertEqual(paddle.set_device(f"gpu:{str(place)[-2]}"), place)

    def test_a_guard_refuses_an_unknown_device(self):
        with device.device_guard("cpu"):
            self.assertEqual(device.LongTensor([1.5]).tolist(), [1])
        with self.assertRaisesRegex(ValueError, "no device 'tpu'"), device.device_guard("tpu"):
            pass
