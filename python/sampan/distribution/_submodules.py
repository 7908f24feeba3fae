"""Paddle has a module for each distribution, from which its own examples import."""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType

_NAMES = {
    "bernoulli": ["Bernoulli"],
    "beta": ["Beta"],
    "binomial": ["Binomial"],
    "categorical": ["Categorical"],
    "cauchy": ["Cauchy"],
    "chi2": ["Chi2"],
    "continuous_bernoulli": ["ContinuousBernoulli"],
    "dirichlet": ["Dirichlet"],
    "distribution": ["Distribution"],
    "exponential": ["Exponential"],
    "exponential_family": ["ExponentialFamily"],
    "gamma": ["Gamma"],
    "geometric": ["Geometric"],
    "gumbel": ["Gumbel"],
    "independent": ["Independent"],
    "kl": ["kl_divergence", "register_kl"],
    "laplace": ["Laplace"],
    "lkj_cholesky": ["LKJCholesky"],
    "lognormal": ["LogNormal"],
    "multinomial": ["Multinomial"],
    "multivariate_normal": ["MultivariateNormal"],
    "normal": ["Normal"],
    "poisson": ["Poisson"],
    "student_t": ["StudentT"],
    "transformed_distribution": ["TransformedDistribution"],
    "uniform": ["Uniform"],
}


def add_submodules(package: ModuleType, table: dict[str, list[str]] = _NAMES) -> None:
    for stem, names in table.items():
        module = module_from_spec(ModuleSpec(f"{package.__name__}.{stem}", None))
        vars(module).update({name: getattr(package, name) for name in names})
        sys.modules[module.__name__] = module
        setattr(package, stem, module)
