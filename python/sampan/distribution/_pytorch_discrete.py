"""The discrete distributions where PyTorch's differ from Paddle's, for `torch.distributions`.

Each gets both its probabilities and its logits, so that it can use the more precise one.
"""

import math

from sampan import distribution as base
from sampan._functions.limits import finfo
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import Numbers, Sizes


def logits_of(probs: Tensor, is_binary: bool) -> Tensor:
    margin = finfo(probs.dtype).eps
    inner = ops.clip(probs, margin, 1 - margin)
    return ops.log(inner) - ops.log1p(-inner) if is_binary else ops.log(inner)


def probs_of(logits: Tensor, is_binary: bool) -> Tensor:
    return ops.sigmoid(logits) if is_binary else ops.softmax(logits)


def normalised(weights: Tensor, are_logits: bool) -> Tensor:
    if are_logits:
        return weights - ops.logsumexp(weights, -1, keepdim=True)
    return weights / ops.sum(weights, -1, keepdim=True)


def _weighted(weights: Tensor, logits: Tensor) -> Tensor:
    """Their product, where a weight of 0 cancels an infinite logit."""
    return weights * ops.where((weights == 0) & ops.isinf(logits), 0, logits)


def _log_choices(counts: Tensor, total: Tensor) -> Tensor:
    return ops.lgamma(total + 1) - ops.lgamma(counts + 1) - ops.lgamma(total - counts + 1)


class Bernoulli(base.Bernoulli):
    def __init__(self, probs: Tensor, logits: Tensor) -> None:
        self.probs, self.logits = self._adopt(probs, logits)

    @property
    def mode(self) -> Tensor:
        return ops.where(self.probs == 0.5, math.nan, self._cast(self.probs > 0.5))


class Binomial(base.Binomial):
    def __init__(self, total_count: Tensor, probs: Tensor, logits: Tensor) -> None:
        self.probs, self.logits, self.total_count = self._adopt(probs, logits, total_count)

    def log_prob(self, value: Numbers) -> Tensor:
        hits = self._cast(value)
        possible = hits <= self.total_count
        hits = ops.where(possible, hits, 0)
        each = _weighted(hits, ops.log_sigmoid(self.logits))
        each = each + _weighted(self.total_count - hits, ops.log_sigmoid(-self.logits))
        return ops.where(possible, _log_choices(hits, self.total_count) + each, -math.inf)


class Geometric(base.Geometric):
    def __init__(self, probs: Tensor, logits: Tensor) -> None:
        self.probs, self.logits = self._adopt(probs, logits)


class Categorical(base.Distribution):
    def __init__(self, probs: Tensor, logits: Tensor) -> None:
        self.probs, self.logits = self._adopt(probs, logits, event_rank=1)
        self._event_shape = ()

    @property
    def mean(self) -> Tensor:
        return ops.full(self.batch_shape, math.nan, self.dtype)

    variance = mean

    @property
    def mode(self) -> Tensor:
        return ops.argmax(self.probs, -1)

    def sample(self, shape: Sizes = ()) -> Tensor:
        rows = ops.reshape(ops.detach(self.probs), [-1, self.probs.shape[-1]])
        draws = ops.multinomial(rows, math.prod(shape), True)
        return ops.reshape(ops.t(draws), self._extend_shape(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        indices, logits = ops.broadcast_tensors(
            [ops.astype(value, "int64")[..., None], self.logits]
        )
        return ops.take_along_axis(logits, indices[..., :1], -1)[..., 0]

    def entropy(self) -> Tensor:
        return -ops.sum(_weighted(self.probs, self.logits), -1)


class Multinomial(base.Multinomial):
    def __init__(self, total_count: int, probs: Tensor, logits: Tensor) -> None:
        self.probs, self.logits = self._adopt(probs, logits, event_rank=1)
        self.total_count = total_count
        self._one_draw = Categorical(probs, logits)  # type: ignore[assignment]

    def log_prob(self, value: Numbers) -> Tensor:
        counts = self._cast(value)
        terms = _weighted(counts, self.logits) - ops.lgamma(counts + 1)
        return ops.lgamma(ops.sum(counts, -1) + 1) + ops.sum(terms, -1)


class OneHotCategorical(Multinomial):
    def __init__(self, probs: Tensor, logits: Tensor) -> None:
        super().__init__(1, probs, logits)

    @property
    def mode(self) -> Tensor:
        return self._cast(ops.one_hot(ops.argmax(self.probs, -1), self.probs.shape[-1]))

    def entropy(self) -> Tensor:
        return self._one_draw.entropy()


@base.register_kl(Categorical, Categorical)
@base.register_kl(OneHotCategorical, OneHotCategorical)
def _categorical(p: Categorical, q: Categorical) -> Tensor:
    gaps = ops.where(q.probs == 0, math.inf, p.logits - q.logits)
    return ops.sum(p.probs * ops.where(p.probs == 0, 0, gaps), -1)


@base.register_kl(Bernoulli, Bernoulli)
def _bernoulli(p: Bernoulli, q: Bernoulli) -> Tensor:
    def as_pair(d: Bernoulli) -> Categorical:
        logits = ops.log_sigmoid(ops.stack([d.logits, -d.logits], -1))
        return Categorical(ops.stack([d.probs, 1 - d.probs], -1), logits)

    return _categorical(as_pair(p), as_pair(q))
