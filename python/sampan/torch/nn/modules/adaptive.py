"""A softmax for very many classes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sampan._generated import ops
from sampan.nn.layer._many_classes import cluster_ends, log_prob_of_classes
from sampan.torch._lifting import lift
from sampan.torch.nn.modules.container import ModuleList, Sequential
from sampan.torch.nn.modules.linear import Linear
from sampan.torch.nn.modules.module import Module

__all__ = ["AdaptiveLogSoftmaxWithLoss"]


class ASMoutput(NamedTuple):
    output: Any
    loss: Any


class AdaptiveLogSoftmaxWithLoss(Module):
    """A softmax whose classes after each of `cutoffs` get `div_value` times fewer features."""

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_features, self.n_classes = in_features, n_classes
        self.div_value, self.head_bias = div_value, head_bias
        self.cutoffs = cluster_ends(cutoffs, n_classes)
        self.shortlist_size, self.n_clusters = cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for i, (first, end) in enumerate(pairwise(self.cutoffs)):
            sizes = in_features, int(in_features // div_value ** (i + 1)), end - first
            self.tail.append(
                Sequential(*(Linear(a, b, False, device, dtype) for a, b in pairwise(sizes)))
            )

    def reset_parameters(self) -> None:
        for layer in self.modules():
            if isinstance(layer, Linear):
                layer.reset_parameters()

    def forward(self, input_: Any, target_: Any) -> ASMoutput:
        """The logarithm of each target's probability, and the mean loss."""
        tails = [[layer.weight.t() for layer in cluster] for cluster in self.tail]
        weights = self.head.weight.t(), tails, self.cutoffs, self.head.bias
        return ASMoutput(*lift(ops.adaptive_log_softmax_with_loss)(input_, target_, *weights))

    def log_prob(self, input: Any) -> Any:
        """The logarithm of the probability of every class."""
        tails = [cluster(input) for cluster in self.tail]
        return lift(log_prob_of_classes, "CopySlices")(self.head(input), tails)

    def predict(self, input: Any) -> Any:
        return self.log_prob(input).argmax(1)
