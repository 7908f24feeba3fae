"""What all distributions share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from sampan._generated import ops
from sampan._tensor import Tensor, to_tensor

__all__ = ["Distribution", "Independent", "kl_divergence", "register_kl"]

#: A tensor, an array, a number, or nested lists of numbers.
Numbers: TypeAlias = Any
Sizes: TypeAlias = Iterable[int]

#: The least normal float32, from which a uniform draw starts if its logarithm will be taken.
TINY = 2.0**-126


def log_times(factor: Tensor, x: Tensor) -> Tensor:
    """factor * log(x), which is zero where both are, and has a gradient there."""
    return factor * ops.log(ops.where((factor == 0) & (x == 0), 1, x))


class Distribution:
    """A batch of `batch_shape` distributions, each over values of `event_shape`."""

    #: That of the parameters, to which values are cast.
    dtype = "float32"

    def __init__(self, batch_shape: Sizes = (), event_shape: Sizes = ()) -> None:
        self._batch_shape, self._event_shape = tuple(batch_shape), tuple(event_shape)

    def _adopt(self, *parameters: Numbers, event_rank: int = 0) -> Sequence[Tensor]:
        """The parameters in one shape and float dtype, which become the distribution's."""
        tensors = [p if isinstance(p, Tensor) else to_tensor(p) for p in parameters]
        if any(map(ops.is_complex, tensors)):
            raise NotImplementedError(f"{type(self).__name__}: the parameters must be real")
        typed = (t for t, p in zip(tensors, parameters, strict=True) if hasattr(p, "dtype"))
        floats = (t.dtype.value for t in typed if ops.is_floating_point(t))
        self.dtype = next(floats, ops.get_default_dtype())
        tensors = [self._cast(t) for t in tensors]
        if len({tuple(t.shape) for t in tensors}) > 1:
            tensors = ops.broadcast_tensors(tensors)
        # In the Paddle 2 dialect, the tensor of a number has an axis.
        plain = all(isinstance(p, (int, float)) for p in parameters)
        shape = () if plain else tuple(tensors[0].shape)
        if (batch_rank := len(shape) - event_rank) < 0 or 0 in shape[batch_rank:]:
            raise ValueError(f"{type(self).__name__}: the parameter needs an axis of classes")
        Distribution.__init__(self, shape[:batch_rank], shape[batch_rank:])
        return tensors

    def _cast(self, value: Numbers) -> Tensor:
        if isinstance(value, Tensor):
            return ops.astype(value, self.dtype)
        return to_tensor(value, self.dtype)

    @staticmethod
    def _sample_shape(shape: Sizes) -> tuple[int, ...]:
        if not isinstance(shape, Iterable):
            raise TypeError(f"sample: shape must be a list of sizes, got {shape!r}")
        return tuple(shape)

    def _extend_shape(self, sample_shape: Sizes) -> tuple[int, ...]:
        return (*self._sample_shape(sample_shape), *self._batch_shape, *self._event_shape)

    def _lacks(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} has no {what}")

    @property
    def batch_shape(self) -> tuple[int, ...]:
        return self._batch_shape

    @property
    def event_shape(self) -> tuple[int, ...]:
        return self._event_shape

    @property
    def mean(self) -> Tensor:
        raise self._lacks("mean")

    @property
    def variance(self) -> Tensor:
        raise self._lacks("variance")

    @property
    def stddev(self) -> Tensor:
        return ops.sqrt(self.variance)

    def sample(self, shape: Sizes = ()) -> Tensor:
        """Draws, in the shape `shape + batch_shape + event_shape`."""
        return ops.detach(self.rsample(shape))

    def rsample(self, shape: Sizes = ()) -> Tensor:
        """Draws through which a gradient reaches the parameters."""
        raise self._lacks("rsample")

    def log_prob(self, value: Numbers) -> Tensor:
        raise self._lacks("log_prob")

    def prob(self, value: Numbers) -> Tensor:
        return ops.exp(self.log_prob(value))

    def entropy(self) -> Tensor:
        raise self._lacks("entropy")

    def kl_divergence(self, other: Any) -> Tensor:
        """The Kullback-Leibler divergence from `other`."""
        return kl_divergence(self, other)


class Independent(Distribution):
    """`base`, with the last `reinterpreted_batch_rank` axes of its batch taken as one event."""

    def __init__(self, base: Distribution, reinterpreted_batch_rank: int) -> None:
        if not isinstance(base, Distribution):
            raise TypeError(f"Independent: base must be a Distribution, got {base!r}")
        batch, rank = base.batch_shape, reinterpreted_batch_rank
        if not 0 < rank <= len(batch):
            raise ValueError(f"Independent: the rank must be from 1 to {len(batch)}, got {rank}")
        super().__init__(batch[:-rank], batch[-rank:] + base.event_shape)
        self._base, self._axes, self.dtype = base, range(-rank, 0), base.dtype

    @property
    def mean(self) -> Tensor:
        return self._base.mean

    @property
    def variance(self) -> Tensor:
        return self._base.variance

    def sample(self, shape: Sizes = ()) -> Tensor:
        return self._base.sample(shape)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return self._base.rsample(shape)

    def log_prob(self, value: Numbers) -> Tensor:
        return ops.sum(self._base.log_prob(value), [*self._axes])

    def entropy(self) -> Tensor:
        return ops.sum(self._base.entropy(), [*self._axes])


Rule = TypeVar("Rule", bound=Callable[[Any, Any], Tensor])

_RULES: dict[tuple[type, type], Callable[[Any, Any], Tensor]] = {}


def register_kl(cls_p: type, cls_q: type) -> Callable[[Rule], Rule]:
    """Makes a function the rule of `kl_divergence` for these classes and their subclasses."""
    if not (issubclass(cls_p, Distribution) and issubclass(cls_q, Distribution)):
        raise TypeError(f"register_kl: both must derive from Distribution, got {cls_p}, {cls_q}")

    def register(rule: Rule) -> Rule:
        _RULES[cls_p, cls_q] = rule
        return rule

    return register


def no_rule(p: object, q: object) -> NotImplementedError:
    return NotImplementedError(
        f"kl_divergence: there is no rule for {type(p).__name__} and {type(q).__name__}"
    )


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """The mean of log(p / q) under `p`, by the rule for their most derived classes."""
    for cls_p in type(p).__mro__:
        for cls_q in type(q).__mro__:
            if rule := _RULES.get((cls_p, cls_q)):
                return rule(p, q)
    raise no_rule(p, q)
