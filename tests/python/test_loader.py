"""What programs/io_loader.py cannot ask Paddle, whose loader fails in a thread of its own."""

import sys
import unittest
from unittest import mock

import numpy as np

from sampan import io


class Loader(unittest.TestCase):
    def test_samples_that_do_not_stack_are_explained(self):
        for samples, kind, cause in (
            ([np.ones(2), np.ones(3)], ValueError, r"one shape, got \[\(2,\), \(3,\)\]"),
            ([(1, 2), (1,)], RuntimeError, "equally many fields"),
            ([None, None], TypeError, "got NoneType"),
        ):
            with self.assertRaisesRegex(kind, cause):
                list(io.DataLoader(samples, batch_size=2))

    def test_a_worker_that_fails_gives_the_generators_back(self):
        def fail(batch):
            raise KeyError(np.random.rand())

        batches = iter(io.DataLoader([1], collate_fn=fail, num_workers=1))
        np.random.seed(0)
        self.assertRaises(KeyError, next, batches)
        self.assertEqual(np.random.rand(), np.random.RandomState(0).rand())
        self.assertIsNone(io.get_worker_info())

    def test_persistent_workers_start_once(self):
        started = []
        loader = io.DataLoader(
            [1], num_workers=2, worker_init_fn=started.append, persistent_workers=True
        )
        self.assertEqual((len(list(loader)), len(list(loader)), started), (1, 1, [0, 1]))

    def test_a_stream_has_no_length_and_still_makes_a_list(self):
        class Stream(io.IterableDataset):
            def __iter__(self):
                yield from range(3)

        loader = io.DataLoader(Stream(), batch_size=2)
        self.assertRaises(ValueError, len, loader)
        self.assertEqual([batch.tolist() for batch in list(loader)], [[0, 1], [2]])

    def test_numbers_need_no_numpy(self):
        with mock.patch.dict(sys.modules, numpy=None):
            samples = [(i, i / 2) for i in range(9)]
            whole, halves = io.DataLoader(samples, batch_size=9, shuffle=True)().next()
        self.assertEqual((whole.dtype.value, halves.dtype.value), ("int64", "float64"))
        self.assertEqual(sorted(zip(whole.tolist(), halves.tolist(), strict=True)), samples)
