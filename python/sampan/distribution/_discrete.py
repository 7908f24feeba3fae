"""The distributions of choices and counts."""

import math

from sampan._functions.limits import finfo
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import TINY, Distribution, Numbers, Sizes, log_times
from sampan.distribution._family import ExponentialFamily

__all__ = ["Bernoulli", "Binomial", "Categorical", "Geometric", "Multinomial", "Poisson"]


def _log_factorial(n: Tensor) -> Tensor:
    return ops.lgamma(n + 1)


def _counts_to(most: float, like: Tensor) -> Tensor:
    """The numbers from 0 to `most`, along a new axis before those of `like`."""
    return ops.reshape(ops.arange(int(most) + 1, dtype=like.dtype), [-1] + [1] * like.ndim)


def _entropy_over(log_p: Tensor, axis: int) -> Tensor:
    return -ops.sum(ops.exp(log_p) * ops.where(log_p == -math.inf, 0, log_p), axis)


class Bernoulli(ExponentialFamily):
    """1 with the probability `probs`, which is kept a rounding away from 0 and 1, and else 0."""

    def __init__(self, probs: Numbers, name: str | None = None) -> None:
        (given,) = self._adopt(probs)
        margin = finfo(self.dtype).eps
        self.probs = ops.clip(given, margin, 1 - margin)
        self.logits = ops.logit(self.probs)
        self.name = name or "Bernoulli"

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, shape: Sizes = ()) -> Tensor:
        return ops.bernoulli(
            ops.detach(self.probs) + ops.zeros(self._extend_shape(shape), self.dtype)
        )

    def rsample(self, shape: Sizes = (), temperature: float = 1.0) -> Tensor:
        """The logits of draws that are relaxed by `temperature`."""
        noise = ops.logit(ops.rand(self._extend_shape(shape), self.dtype))
        return (noise + self.logits) / temperature

    def log_prob(self, value: Numbers) -> Tensor:
        logits, x = ops.broadcast_tensors([self.logits, self._cast(value)])
        return -ops.binary_cross_entropy_with_logits(logits, x, reduction="none")

    def cdf(self, value: Numbers) -> Tensor:
        x = self._cast(value)
        return ops.where(x < 0, 0, ops.where(x < 1, 1 - self.probs, 1))

    def entropy(self) -> Tensor:
        return -self.log_prob(self.probs)


class Categorical(Distribution):
    """A choice among the classes along the last axis of `logits`.

    As in Paddle, `probs` and `log_prob` divide `logits` by their sum, and all else takes a softmax.
    """

    def __init__(self, logits: Numbers, name: str | None = None) -> None:
        (self.logits,) = self._adopt(logits, event_rank=1)
        self._event_shape = ()
        self.name = name or "Categorical"

    def sample(self, shape: Sizes = ()) -> Tensor:
        extended = self._extend_shape(shape)
        count = math.prod(extended[: len(extended) - len(self.batch_shape)])
        rows = ops.reshape(ops.softmax(ops.detach(self.logits)), [-1, self.logits.shape[-1]])
        return ops.reshape(ops.t(ops.multinomial(rows, count, True)), extended)

    def probs(self, value: Tensor) -> Tensor:
        """The shares of the classes in `value`. A vector of them is looked up in every row."""
        shares = self.logits / ops.sum(self.logits, -1, keepdim=True)
        if shares.ndim > 1 and value.ndim > 1:
            return ops.take_along_axis(shares, value, -1)
        picked = ops.index_select(shares, ops.flatten(value), -1)
        return ops.reshape(picked, [*self.batch_shape, *value.shape])

    def log_prob(self, value: Tensor) -> Tensor:
        return ops.log(self.probs(value))

    def entropy(self) -> Tensor:
        return _entropy_over(ops.log_softmax(self.logits), -1)


class Multinomial(Distribution):
    """How often each class along the last axis of `probs` comes up in `total_count` draws."""

    def __init__(self, total_count: int, probs: Numbers) -> None:
        if not isinstance(total_count, int) or total_count < 1:
            raise ValueError(
                f"Multinomial: total_count must be a positive int, got {total_count!r}"
            )
        (weights,) = self._adopt(probs, event_rank=1)
        self.total_count, self.probs = total_count, weights / ops.sum(weights, -1, keepdim=True)
        self._one_draw = Categorical(ops.log(weights))

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, shape: Sizes = ()) -> Tensor:
        counts = ops.zeros(self._extend_shape(shape), self.dtype)
        draws = self._one_draw.sample([self.total_count, *counts.shape[: -self.probs.ndim]])
        return ops.put_along_axis(counts, ops.moveaxis(draws, 0, -1), 1, -1, "add", broadcast=False)

    def log_prob(self, value: Numbers) -> Tensor:
        counts = self._cast(value)
        terms = log_times(counts, self.probs) - _log_factorial(counts)
        return _log_factorial(ops.sum(counts, -1)) + ops.sum(terms, -1)

    def entropy(self) -> Tensor:
        n, counts = self.total_count, _counts_to(self.total_count, self.probs)
        orders = ops.sum(Binomial(n, self.probs).prob(counts) * _log_factorial(counts), [0, -1])
        return n * self._one_draw.entropy() - math.lgamma(n + 1) + orders


class Binomial(Distribution):
    """The number of successes in `total_count` trials, each with the probability `probs`."""

    def __init__(self, total_count: Numbers, probs: Numbers) -> None:
        self.probs, self.total_count = self._adopt(probs, total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, shape: Sizes = ()) -> Tensor:
        trials = self.total_count + ops.zeros(self._extend_shape(shape), self.dtype)
        return self._cast(ops.binomial(trials, self.probs))

    def log_prob(self, value: Numbers) -> Tensor:
        hits = self._cast(value)
        possible = hits <= self.total_count
        misses = ops.where(possible, self.total_count - hits, 0)
        ways = _log_factorial(self.total_count) - _log_factorial(hits) - _log_factorial(misses)
        each = log_times(hits, self.probs) + log_times(misses, 1 - self.probs)
        return ops.where(possible, ways + each, -math.inf)

    def entropy(self) -> Tensor:
        return _entropy_over(
            self.log_prob(_counts_to(float(ops.max(self.total_count)), self.probs)), 0
        )


class Poisson(Distribution):
    """The number of events, where `rate` are expected."""

    def __init__(self, rate: Numbers) -> None:
        # Paddle makes a vector of a number here.
        (self.rate,) = self._adopt([rate] if isinstance(rate, (int, float)) else rate)

    @property
    def mean(self) -> Tensor:
        return self.rate

    variance = mean

    def sample(self, shape: Sizes = ()) -> Tensor:
        return ops.poisson(ops.detach(self.rate) + ops.zeros(self._extend_shape(shape), self.dtype))

    def log_prob(self, value: Numbers) -> Tensor:
        count = self._cast(value)
        return log_times(count, self.rate) - self.rate - _log_factorial(count)

    def entropy(self) -> Tensor:
        most = float(ops.max(self.rate))
        # The terms past 30 standard deviations are too small to count.
        return _entropy_over(
            self.log_prob(_counts_to(most + 30 * max(most, 1) ** 0.5, self.rate)), 0
        )


class Geometric(Distribution):
    """The number of failures before the first success, which has the probability `probs`."""

    def __init__(self, probs: Numbers) -> None:
        (self.probs,) = self._adopt(probs)
        if not ops.all((self.probs > 0) & (self.probs <= 1)):
            raise ValueError("Geometric: probs must be above 0 and at most 1")

    def _log_failures(self, count: Tensor) -> Tensor:
        """The log-probability of `count` failures in a row, which is zero for none."""
        return count * ops.log1p(-ops.where((count == 0) & (self.probs == 1), 0, self.probs))

    def _log_mass(self, count: Tensor) -> Tensor:
        return self._log_failures(count) + ops.log(self.probs)

    @property
    def mean(self) -> Tensor:
        return (1 - self.probs) / self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def rsample(self, shape: Sizes = ()) -> Tensor:
        """Whole numbers, so their gradient is zero."""
        units = ops.uniform(self._extend_shape(shape), self.dtype, TINY, 1)
        return ops.floor(ops.log(units) / ops.log1p(-self.probs))

    def log_prob(self, value: Numbers) -> Tensor:
        count = self._cast(value)
        impossible = (count < 0) | (count > ops.floor(count))
        return ops.where(impossible, -math.inf, self._log_mass(ops.where(impossible, 0, count)))

    def log_pmf(self, k: Numbers) -> Tensor:
        return self.log_prob(k)

    def pmf(self, k: Numbers) -> Tensor:
        return self.prob(k)

    def cdf(self, k: Numbers) -> Tensor:
        trials = ops.clip(ops.floor(self._cast(k)) + 1, 0)
        return -ops.expm1(self._log_failures(trials))

    def entropy(self) -> Tensor:
        # The log-probability is linear, so its mean is its value at the mean.
        return -self._log_mass(self.mean)
