"""Probability distributions, to draw from and to score values under."""

import sys as _sys

from sampan.distribution._submodules import add_submodules as _add_submodules
from sampan.torch.distributions import constraints as constraints
from sampan.torch.distributions._base import Distribution as Distribution
from sampan.torch.distributions._composed import *  # noqa: F403
from sampan.torch.distributions._continuous import *  # noqa: F403
from sampan.torch.distributions._discrete import *  # noqa: F403
from sampan.torch.distributions.kl import *  # noqa: F403
from sampan.torch.distributions.transforms import *  # noqa: F403

_ONE_WORD = (
    *("Bernoulli", "Beta", "Binomial", "Categorical", "Cauchy", "Chi2", "Dirichlet"),
    *("Distribution", "Exponential", "Gamma", "Geometric", "Gumbel", "Independent", "Laplace"),
    *("Multinomial", "Normal", "Poisson", "Uniform"),
)
_add_submodules(
    _sys.modules[__name__],
    {
        **{name.lower(): [name] for name in _ONE_WORD},
        "half_normal": ["HalfNormal"],
        "log_normal": ["LogNormal"],
        "multivariate_normal": ["MultivariateNormal"],
        "one_hot_categorical": ["OneHotCategorical"],
        "studentT": ["StudentT"],
        "transformed_distribution": ["TransformedDistribution"],
    },
)
