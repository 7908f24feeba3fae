"""What `torch.distributions` refuses, where PyTorch has a result."""

import unittest

from sampan import torch
from sampan.torch import distributions


class Refusals(unittest.TestCase):
    def test_a_draw_does_not_lose_the_gradient_of_a_concentration(self):
        x = torch.ones(2, requires_grad=True)
        for name, others in {
            "Gamma": [1],
            "Beta": [1],
            "Chi2": [],
            "Dirichlet": [],
            "StudentT": [],
        }.items():
            made = getattr(distributions, name)(x, *others)
            self.assertRaisesRegex(NotImplementedError, "gives no gradient", made.rsample)
            self.assertFalse(made.sample().requires_grad)
        self.assertTrue(distributions.Gamma(1, x).rsample().requires_grad)
