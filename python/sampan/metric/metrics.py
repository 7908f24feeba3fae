import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from sampan._bridge.arrays import is_numpy
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import from_data, numpy_scalar


class Metric(ABC):
    """`compute` turns a batch's outputs and labels into what `update` adds to the totals."""

    def compute(self, *args: Any) -> Any:
        return args

    @abstractmethod
    def update(self, *args: Any) -> Any:
        """Adds a batch. Under `Model` the arguments are NumPy arrays."""

    @abstractmethod
    def accumulate(self) -> Any:
        """The value, or a list of values, over the batches since `reset`."""

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def name(self) -> Any:
        """The name of the value, or a list of names."""


def _tensor(value: object) -> Tensor:
    if not isinstance(value, Tensor) and not is_numpy(value):
        raise ValueError(f"update: expected a tensor or an array, got {type(value).__name__}")
    x = value.detach() if isinstance(value, Tensor) else from_data(value, None)
    # In 16 bits, a score would be rounded across a threshold on its way there.
    return x.astype("float32") if x.itemsize == 2 else x


def _paired(scores: Tensor, labels: object) -> tuple[Tensor, Tensor]:
    scores, flat = scores.flatten(), _tensor(labels).flatten()
    if scores.size != flat.size:
        raise ValueError(f"update: got {scores.size} predictions and {flat.size} labels")
    return scores, flat


def _count(mask: Tensor) -> int:
    return int(mask.sum())


class Accuracy(Metric):
    """For each k in `topk`, the share of samples whose label is among the k highest scores."""

    total: list[float]
    count: list[int]

    def __init__(self, topk: Sequence[int] = (1,), name: str | None = None) -> None:
        if not topk or min(topk) < 1:
            raise ValueError(f"Accuracy: topk must hold positive numbers, got {topk}")
        self.topk, self.maxk = topk, max(topk)
        stem = name or "acc"
        self._name = [stem] if self.maxk == 1 else [f"{stem}_top{k}" for k in topk]
        self.reset()

    def compute(self, pred: Tensor, label: Tensor, *args: Any) -> Tensor:
        """1 where a sample's nth best class is its label, which is an index or a one-hot row."""
        best = ops.argsort(pred, descending=True, stable=True)[..., : self.maxk]
        if label.ndim < best.ndim:
            label = label.unsqueeze(-1)
        elif label.shape[-1] != 1:
            label = label.argmax(-1, keepdim=True)
        return ops.equal(best, label.astype(best.dtype)).astype("float32")

    def update(self, correct: object, *args: Any) -> Any:
        """Adds a result of `compute`, and gives the accuracy of that batch."""
        marks = _tensor(correct).astype("float64")
        samples = math.prod(marks.shape[:-1])
        hits = [float(marks[..., :k].sum()) for k in self.topk]
        self.total = [total + more for total, more in zip(self.total, hits, strict=True)]
        self.count = [count + samples for count in self.count]
        return _shares(hits, samples)

    def accumulate(self) -> Any:
        return _shares(self.total, self.count[0])

    def reset(self) -> None:
        self.total = [0.0] * len(self.topk)
        self.count = [0] * len(self.topk)

    def name(self) -> list[str]:
        return self._name


def _shares(hits: list[float], samples: int) -> Any:
    shares = [numpy_scalar(count / samples) if samples else 0.0 for count in hits]
    return shares[0] if len(shares) == 1 else shares


class _Binary(Metric):
    """A metric of two classes, whose labels are 0 and 1."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.reset()

    def name(self) -> str:
        return self._name


class Precision(_Binary):
    """The share of the samples that score at least 0.5 whose label is 1."""

    def __init__(self, name: str = "precision") -> None:
        super().__init__(name)

    def update(self, preds: object, labels: object) -> None:
        scores, truth = _paired(_tensor(preds), labels)
        chosen = (scores + 0.5).floor() == 1
        self.tp += _count(chosen & (truth == 1))
        self.fp += _count(chosen & (truth != 1))

    def accumulate(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    def reset(self) -> None:
        self.tp: int = 0
        self.fp: int = 0


class Recall(_Binary):
    """The share of the samples whose label is 1 that score above 0.5."""

    def __init__(self, name: str = "recall") -> None:
        super().__init__(name)

    def update(self, preds: object, labels: object) -> None:
        scores, truth = _paired(_tensor(preds), labels)
        chosen = (scores > 0.5) & (scores < 1.5)
        self.tp += _count(chosen & (truth == 1))
        self.fn += _count(~chosen & (truth == 1))

    def accumulate(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    def reset(self) -> None:
        self.tp: int = 0
        self.fn: int = 0


class Auc(_Binary):
    """The area under the ROC curve, from scores that are sorted into `num_thresholds` + 1 bins."""

    def __init__(self, curve: str = "ROC", num_thresholds: int = 4095, name: str = "auc") -> None:
        if curve != "ROC":
            raise NotImplementedError(f'Auc: the only curve is "ROC", got {curve!r}')
        if num_thresholds < 1:
            raise ValueError(f"Auc: num_thresholds must be positive, got {num_thresholds}")
        self._num_thresholds = num_thresholds
        super().__init__(name)

    def update(self, preds: object, labels: object) -> None:
        """Takes the probabilities of the classes 0 and 1 in two columns."""
        table = _tensor(preds)
        if table.ndim != 2 or table.shape[1] < 2:
            raise IndexError(f"update: preds needs a column for each class, got {table.shape}")
        scores, truth = _paired(table[:, 1], labels)
        if _count((scores >= 0) & (scores <= 1)) != scores.size:
            raise AssertionError("update: probabilities must be from 0 to 1")
        bins = (scores * self._num_thresholds).astype("int64")
        self._negatives += ops.bincount(bins[truth == 0], minlength=self._negatives.size)
        self._positives += ops.bincount(bins[truth != 0], minlength=self._positives.size)

    def accumulate(self) -> Any:
        """The chance that a positive outscores a negative, where a tie counts as half."""
        positives, negatives = self._positives.astype("float64"), self._negatives.astype("float64")
        pairs = float(positives.sum() * negatives.sum())
        won = float((positives * (negatives.cumsum() - negatives / 2)).sum())
        return numpy_scalar(won / pairs) if pairs else 0.0

    def reset(self) -> None:
        self._positives: Tensor = ops.zeros([self._num_thresholds + 1], "int64")
        self._negatives: Tensor = ops.zeros_like(self._positives)
