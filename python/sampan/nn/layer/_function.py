"""The base of the layers that only hold the arguments of a function."""

from collections.abc import Callable
from typing import Any, ClassVar

from sampan._tensor import Tensor
from sampan.nn.layer.layers import Layer


class FunctionLayer(Layer):
    """`class ELU(FunctionLayer, of=ops.elu)` calls `elu` with the keywords that `__init__` got.

    They are attributes, read at each call, since programs change them: `loss.reduction = "none"`.
    """

    _function: ClassVar[Any]
    #: What Paddle puts before the names of those attributes.
    _prefix: ClassVar[str] = ""

    def __init_subclass__(cls, of: Callable[..., Any] | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if of is not None:
            cls._function = staticmethod(of)
            cls.__doc__ = cls.__doc__ or of.__doc__

    def __init__(self, name: str | None = None, **arguments: object) -> None:
        super().__init__()
        self._keywords = tuple(arguments)
        for keyword, value in (*arguments.items(), ("name", name)):
            setattr(self, self._prefix + keyword, value)

    def _arguments(self) -> dict[str, Any]:
        return {keyword: getattr(self, self._prefix + keyword) for keyword in self._keywords}

    def _compute(self, *inputs: Tensor, **more: object) -> Tensor:
        result: Tensor = self._function(*inputs, **self._arguments(), **more)
        return result

    def _listing(self, **shown: object) -> str:
        """The settings as printing shows them, and the name if there is one."""
        if name := getattr(self, self._prefix + "name"):
            shown["name"] = name
        return ", ".join(f"{keyword}={value}" for keyword, value in shown.items())

    def extra_repr(self) -> str:
        return self._listing(**self._arguments())


def synonym(keyword: str) -> property:
    """PyTorch's name for the attribute that holds the argument `keyword`."""
    return property(
        lambda layer: getattr(layer, layer._prefix + keyword),
        lambda layer, value: setattr(layer, layer._prefix + keyword, value),
    )
