"""The Kullback-Leibler divergence, by a rule for each pair of classes."""

from collections.abc import Callable
from itertools import product
from typing import Any

from sampan import distribution
from sampan.distribution._base import no_rule
from sampan.torch._lifting import lift
from sampan.torch.distributions._base import Computed, Distribution
from sampan.torch.distributions._composed import Independent, sum_last

__all__ = ["kl_divergence", "register_kl"]

Rule = Callable[[Any, Any], Any]

_RULES: dict[tuple[type, ...], Rule] = {}


def register_kl(type_p: type, type_q: type) -> Callable[[Rule], Rule]:
    """Makes a function the rule of `kl_divergence` for these classes and their subclasses."""
    if not (issubclass(type_p, Distribution) and issubclass(type_q, Distribution)):
        raise TypeError(f"register_kl: both must derive from Distribution, got {type_p}, {type_q}")

    def register(rule: Rule) -> Rule:
        _RULES[type_p, type_q] = rule
        return rule

    return register


def kl_divergence(p: Any, q: Any) -> Any:
    """The mean of log(p / q) under `p`, by the rule for their most derived classes."""
    for pair in product(type(p).__mro__, type(q).__mro__):
        if pair in _RULES:
            return _RULES[pair](p, q)
    raise no_rule(p, q)


@register_kl(Computed, Computed)
def _computed(p: Computed, q: Computed) -> Any:
    def body(of_p: list[Any], of_q: list[Any]) -> Any:
        return distribution.kl_divergence(p._maths(*of_p), q._maths(*of_q))

    return lift(body)(p._widened(), q._widened())


@register_kl(Independent, Independent)
def _independent(p: Independent, q: Independent) -> Any:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise no_rule(p, q)
    return sum_last(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)
