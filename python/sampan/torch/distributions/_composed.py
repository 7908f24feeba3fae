"""Distributions that are made from another."""

from collections.abc import Sequence
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan.torch.distributions import constraints
from sampan.torch.distributions._base import Distribution, Sizes
from sampan.torch.distributions.transforms import ComposeTransform, Transform

__all__ = ["Independent", "TransformedDistribution"]


def sum_last(x: Any, axes: int) -> Any:
    return x.flatten(-axes).sum(-1) if axes else x


class Independent(Distribution):
    """`base_distribution`, with the last axes of its batch taken as part of each event."""

    def __init__(
        self, base_distribution: Any, reinterpreted_batch_ndims: int, validate_args: Any = None
    ) -> None:
        base, axes = base_distribution, reinterpreted_batch_ndims
        if not 0 <= (kept := len(base.batch_shape) - axes) <= len(base.batch_shape):
            raise ValueError(f"Independent: the batch {base.batch_shape} has no {axes} axes")
        self.base_dist, self.reinterpreted_batch_ndims = base, axes
        self.has_rsample = base.has_rsample
        shape = base.batch_shape + base.event_shape
        super().__init__(shape[:kept], shape[kept:], validate_args)

    @property
    def support(self) -> Any:
        own = self.base_dist.support
        return own and constraints.independent(own, self.reinterpreted_batch_ndims)

    mean = property(lambda self: self.base_dist.mean)
    mode = property(lambda self: self.base_dist.mode)
    variance = property(lambda self: self.base_dist.variance)

    def sample(self, sample_shape: Sizes = ()) -> Any:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Sizes = ()) -> Any:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Any) -> Any:
        return sum_last(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Any:
        return sum_last(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def expand(self, batch_shape: Sizes) -> Any:
        axes = self.reinterpreted_batch_ndims
        return Independent(self.base_dist.expand((*batch_shape, *self.event_shape[:axes])), axes)

    def __repr__(self) -> str:
        return f"Independent({self.base_dist}, {self.reinterpreted_batch_ndims})"


class TransformedDistribution(Distribution):
    """That of a draw from `base_distribution` after each of `transforms` in turn."""

    def __init__(
        self,
        base_distribution: Any,
        transforms: Transform | Sequence[Transform],
        validate_args: bool | None = None,
    ) -> None:
        base, given = base_distribution, transforms
        self._chain = ComposeTransform(given if isinstance(given, Sequence) else [given])
        shape = tuple(self._chain.forward_shape(base.batch_shape + base.event_shape))
        batch = shape[: len(shape) - len(base.event_shape)]
        if shape[len(batch) :] != base.event_shape:
            raise ValueError(f"TransformedDistribution: {shape} does not end in {base.event_shape}")
        self.base_dist = base if batch == base.batch_shape else base.expand(batch)
        self.transforms, self.has_rsample = self._chain.parts, base.has_rsample
        super().__init__(batch, base.event_shape, validate_args)

    @property
    def support(self) -> Any:
        if not self.transforms:
            return self.base_dist.support
        axes = len(self.event_shape)
        return constraints.independent(self._chain.codomain, axes) if axes else self._chain.codomain

    def sample(self, sample_shape: Sizes = ()) -> Any:
        with GradMode(False):
            return self._chain(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Sizes = ()) -> Any:
        return self._chain(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Any) -> Any:
        if self._validate_args:
            self._validate_sample(value)
        total = 0.0
        for transform in reversed(self.transforms):
            y, value = value, transform.inv(value)
            total = total - sum_last(
                transform.log_abs_det_jacobian(value, y), len(self.event_shape)
            )
        return total + self.base_dist.log_prob(value)
