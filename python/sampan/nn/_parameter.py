from sampan._generated import ops
from sampan._tensor import Tensor


class Parameter(Tensor):
    """A tensor that a layer lists and an optimizer trains."""

    persistable = True

    def __init__(self, data: object, name: str | None = None) -> None:
        self._take(ops.to_tensor(data, None, False))
        self._name = name

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        self.stop_gradient = not trainable

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"
