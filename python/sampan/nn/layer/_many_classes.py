"""Losses for very many classes, which hold the weights of their classifier."""

from collections.abc import Sequence
from itertools import pairwise

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.layer.layers import Layer

__all__ = ["AdaptiveLogSoftmaxWithLoss", "HSigmoidLoss"]


class HSigmoidLoss(Layer):
    """`hsigmoid_loss`. With `is_custom`, `num_classes` counts the inner nodes of the given tree."""

    def __init__(
        self,
        feature_size: int,
        num_classes: int,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        is_custom: bool = False,
        is_sparse: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=ops.get_default_dtype())
        nodes = num_classes if is_custom else num_classes - 1
        if nodes < 1:
            raise ValueError(f"HSigmoidLoss: the tree has no node with num_classes={num_classes}")
        self._leaves = nodes + 1
        self.weight = self.create_parameter([nodes, feature_size], weight_attr)
        self.bias = self.create_parameter([nodes, 1], bias_attr, is_bias=True)

    def forward(
        self,
        input: Tensor,
        label: Tensor,
        path_table: Tensor | None = None,
        path_code: Tensor | None = None,
    ) -> Tensor:
        return ops.hsigmoid_loss(
            input, label, self._leaves, self.weight, self.bias, path_table, path_code
        )


def cluster_ends(cutoffs: Sequence[int], n_classes: int) -> list[int]:
    """Where the classes of the head end, and those of each cluster."""
    ends = [*cutoffs, n_classes]
    if not cutoffs or any(a >= b for a, b in pairwise([0, *ends])):
        raise ValueError(
            f"AdaptiveLogSoftmaxWithLoss: cutoffs must rise from 1 to at most {n_classes - 1}, "
            f"got {cutoffs}"
        )
    return ends


def log_prob_of_classes(head: Tensor, tails: Sequence[Tensor]) -> Tensor:
    """From the scores of the head, whose last are those of the clusters, and of each cluster."""
    sizes = [head.shape[-1] - len(tails)] + [1] * len(tails)
    common, *clusters = ops.split(ops.log_softmax(head), sizes, -1)
    rare = (cluster + ops.log_softmax(tail) for cluster, tail in zip(clusters, tails, strict=True))
    return ops.concat([common, *rare], -1)


class AdaptiveLogSoftmaxWithLoss(Layer):
    """A softmax whose classes after each of `cutoffs` get `div_value` times fewer features."""

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        div_value: float = 4.0,
        head_bias: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=ops.get_default_dtype())
        self.cutoffs = cluster_ends(cutoffs, n_classes)
        self.in_features, self.n_classes, self.div_value = in_features, n_classes, div_value
        self.shortlist_size, self.n_clusters = cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head_weight = self.create_parameter([in_features, self.head_size], weight_attr)
        self.head_bias = self.create_parameter(
            [self.head_size], bias_attr if head_bias else False, is_bias=True
        )
        self.tail_weights = []
        for i, (first, end) in enumerate(pairwise(self.cutoffs)):
            width = int(in_features // div_value ** (i + 1))
            shapes = ([in_features, width], [width, end - first])
            pair = [self.create_parameter(shape, weight_attr) for shape in shapes]
            self.tail_weights.append(pair)
            # Paddle keeps these in the list alone, where no optimizer finds them.
            for j, weight in enumerate(pair):
                self.add_parameter(f"tail_weight_{i}_{j}", weight)

    def forward(self, input: Tensor, label: Tensor) -> tuple[Tensor, Tensor]:
        return ops.adaptive_log_softmax_with_loss(
            input, label, self.head_weight, self.tail_weights, self.cutoffs, self.head_bias
        )

    def log_prob(self, input: Tensor) -> Tensor:
        """The logarithm of the probability of every class."""
        head = ops.linear(input, self.head_weight, self.head_bias)
        return log_prob_of_classes(head, [input @ a @ b for a, b in self.tail_weights])

    def predict(self, input: Tensor) -> Tensor:
        return ops.argmax(self.log_prob(input), -1)
