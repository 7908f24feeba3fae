"""Layers that compare two batches of vectors."""

from sampan._bridge.calling import paddle_style
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer, synonym

__all__ = ["CosineSimilarity", "PairwiseDistance"]


class CosineSimilarity(FunctionLayer, of=ops.cosine_similarity):
    _prefix = "_"

    @paddle_style()
    def __init__(self, axis: int = 1, eps: float = 1e-8) -> None:
        super().__init__(axis=axis, eps=eps)

    dim = synonym("axis")

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return self._compute(x1, x2)


class PairwiseDistance(FunctionLayer, of=ops.pairwise_distance):
    @paddle_style()
    def __init__(
        self, p: float = 2.0, epsilon: float = 1e-6, keepdim: bool = False, name: str | None = None
    ) -> None:
        super().__init__(name, p=p, epsilon=epsilon, keepdim=keepdim)

    eps = synonym("epsilon")
    norm = synonym("p")

    @paddle_style()
    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        return self._compute(x, y)

    def extra_repr(self) -> str:
        usual = {"epsilon": 1e-6, "keepdim": False}
        return self._listing(**{k: v for k, v in self._arguments().items() if v != usual.get(k)})
