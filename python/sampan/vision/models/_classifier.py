"""What the networks share. Their layers have Paddle's names, and are made in Paddle's order, so
that saved weights fit and a seed gives the same start."""

from typing import ClassVar

from sampan import nn
from sampan._tensor import Tensor


class Classifier(nn.Layer):
    """A body, then a pooling if `with_pool`, then a head if there are classes to tell apart."""

    #: The names of the sublayers. They are looked up at each call, since programs replace them.
    _body: ClassVar[tuple[str, ...]] = ("features",)
    _pooling: ClassVar[str] = "avgpool"
    _head: ClassVar[str] = "fc"

    def __init__(self, num_classes: int, with_pool: bool) -> None:
        super().__init__()
        self.num_classes, self.with_pool = num_classes, with_pool

    def forward(self, x: Tensor) -> Tensor:
        for name in self._body:
            x = getattr(self, name)(x)
        if self.with_pool:
            x = getattr(self, self._pooling)(x)
        return getattr(self, self._head)(x.flatten(1)) if self.num_classes > 0 else x
