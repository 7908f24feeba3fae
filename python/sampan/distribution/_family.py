"""The exponential family, whose entropy and divergence follow from its log-normalizer."""

from collections.abc import Callable, Sequence
from typing import Any

from sampan._functions.grad_mode import enable_grad
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import Distribution

__all__ = ["ExponentialFamily"]


def _differentiable(x: Tensor) -> Tensor:
    """A copy by which to differentiate, and through which gradients still reach `x`."""
    copy = ops.clone(x)
    copy.stop_gradient = False
    return copy


def tangent(f: Callable[..., Tensor], at: Sequence[Tensor], steps: Sequence[Tensor]) -> Tensor:
    """The first-order estimate, made at `at`, of the value of `f` after `steps`."""
    value = f(*at)
    is_tracked = ops.is_grad_enabled() and not all(x.stop_gradient for x in (value, *steps))
    with enable_grad():
        pairs = [ops.broadcast_tensors(pair) for pair in zip(at, steps, strict=True)]
        inputs = [_differentiable(x) for x, _ in pairs]
        output = f(*inputs)
        # A gradient is linear in its weights, so a second pass gives each output's own slope,
        # whichever axes of the inputs are broadcast or belong to an event.
        weights = _differentiable(ops.ones_like(output))
        gradients: Any = ops.grad(output, inputs, weights, create_graph=True)
        slopes: Any = ops.grad(gradients, weights, [s for _, s in pairs], create_graph=is_tracked)
    return ops.add(value, slopes[0])


class ExponentialFamily(Distribution):
    """Those with the log-density <t(x), θ> - F(θ) + k(x).

    A subclass defines θ as `_natural_parameters` and F as `_log_normalizer`, which give it a
    `kl_divergence`. With the mean of k as `_mean_carrier_measure`, it also has an entropy.
    """

    @property
    def _natural_parameters(self) -> Sequence[Tensor]:
        raise self._lacks("_natural_parameters")

    def _log_normalizer(self, *parameters: Tensor) -> Tensor:
        raise self._lacks("_log_normalizer")

    @property
    def _mean_carrier_measure(self) -> Tensor | float:
        raise self._lacks("_mean_carrier_measure")

    def entropy(self) -> Tensor:
        at = self._natural_parameters
        return tangent(self._log_normalizer, at, [-x for x in at]) - self._mean_carrier_measure
