"""Where torch's functions differ from PyTorch's. The programs hold what both have in common."""

import pickle
import unittest

from sampan import torch


class Differences(unittest.TestCase):
    def test_what_sampan_cannot_compute_is_refused(self):
        x = torch.tensor([[1.0, 2.0], [4.0, 3.0]])
        level = torch.tensor(0.5, requires_grad=True)
        self.assertRaisesRegex(NotImplementedError, "correction", x.cov, correction=2)
        self.assertRaisesRegex(RuntimeError, "need no gradient", x.quantile, level)
        self.assertRaisesRegex(NotImplementedError, "Hermitian", torch.linalg.eig, x * 1j)
        self.assertRaisesRegex(RuntimeError, "no complex dtype", torch.float16.to_complex)
        self.assertRaisesRegex(AttributeError, "Sampan has no", getattr, torch.special, "airy_ai")

    def test_a_conjugate_is_a_copy(self):
        z = torch.tensor([1j])
        conjugate = z.conj()
        z.zero_()
        self.assertEqual((conjugate.is_conj(), conjugate.item()), (False, -1j))

    def test_errors_name_the_function(self):
        self.assertRaisesRegex(TypeError, r"roll\(\) missing", torch.roll, torch.ones(2))

    def test_an_older_pickle_loads(self):
        restore, ((rebuild, arguments), _), _ = torch.ones(2).__reduce__()

        class Older:
            def __reduce__(self):
                return restore, ((rebuild, arguments, {"_node": None}),)

        self.assertEqual(pickle.loads(pickle.dumps(Older())).tolist(), [1, 1])
