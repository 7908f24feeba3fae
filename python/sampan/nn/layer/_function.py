"""The bases of the layers that only hold the arguments of an op. Most of those are generated."""

from typing import Any, ClassVar

from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttr, ParamAttrLike
from sampan.nn.initializer import Assign
from sampan.nn.layer.layers import Layer


class FunctionLayer(Layer):
    """Its settings are attributes, read at each call, since programs change them."""

    #: What Paddle puts before the names of those attributes.
    _prefix: ClassVar[str] = ""

    def __init__(self, name: str | None = None, **settings: object) -> None:
        super().__init__()
        self._keywords = tuple(settings)
        for keyword, value in (*settings.items(), ("name", name)):
            setattr(self, self._prefix + keyword, value)

    def _weight_from(self, start: Tensor, attr: ParamAttrLike, kind: str, trainable: bool) -> Any:
        attr = attr if trainable else ParamAttr(trainable=False)
        return self.create_parameter(start.shape, attr, start.dtype, kind == "bias", Assign(start))

    def _settings(self, *chosen: str) -> dict[str, Any]:
        """Those of `chosen` that it has, or all."""
        keywords = [k for k in chosen if k in self._keywords] if chosen else self._keywords
        return {keyword: getattr(self, self._prefix + keyword) for keyword in keywords}

    def _listing(self, **shown: object) -> str:
        """The settings as printing shows them, and the name if there is one."""
        if name := getattr(self, self._prefix + "name"):
            shown["name"] = name
        return ", ".join(f"{keyword}={value}" for keyword, value in shown.items())

    def extra_repr(self) -> str:
        return self._listing(**self._settings())


class Spatial(FunctionLayer):
    def extra_repr(self) -> str:
        return self._listing(**{k: v for k, v in self._settings().items() if v != "NCHW"})


class Pool(FunctionLayer):
    ksize = property(lambda self: self.kernel_size)

    def extra_repr(self) -> str:
        if "output_size" in self._keywords:
            return self._listing(**self._settings("output_size", "return_mask"))
        shown = {k: float(v) for k, v in self._settings("norm_type").items()}
        return self._listing(**shown, **self._settings("kernel_size", "stride", "padding"))


class Loss(FunctionLayer):
    _reductions: ClassVar[tuple[str, ...]] = ("mean", "sum", "none")

    def __init__(self, name: str | None = None, **settings: object) -> None:
        if settings["reduction"] not in self._reductions:
            raise ValueError(
                f"{type(self).__name__}: reduction must be one of {self._reductions}, "
                f"got {settings['reduction']!r}"
            )
        super().__init__(name, **settings)

    def extra_repr(self) -> str:
        return ""


def synonym(keyword: str) -> property:
    """PyTorch's name for the attribute that holds the setting `keyword`."""
    return property(
        lambda layer: getattr(layer, layer._prefix + keyword),
        lambda layer, value: setattr(layer, layer._prefix + keyword, value),
    )
