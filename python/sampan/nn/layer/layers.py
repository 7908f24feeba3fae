"""The class from which every layer and network derives."""

from __future__ import annotations

import re
from collections import OrderedDict
from typing import TYPE_CHECKING, Any, TypeVar

from sampan._bridge.place import making_on
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike, new_parameter
from sampan.nn.initializer import Initializer
from sampan.nn.layer._hooks import Hook, Hooked, call_with_hooks
from sampan.nn.layer._state import State
from sampan.utils import unique_name

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike, Ints

__all__ = ["Layer"]

Self = TypeVar("Self", bound="Layer")

#: Where Paddle parts the words of a class's name: `Conv2DTranspose` gives `conv2d_transpose`.
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")


class _Helper:
    """Layers that were written for Paddle ask this for the dtype of their parameters."""

    @staticmethod
    def get_default_dtype() -> str:
        return ops.get_default_dtype()


class Layer(State, Hooked):
    """A part of a network. Parameters, layers and tensors that are assigned to it are its own."""

    _helper = _Helper()

    def __init__(self, name_scope: str | None = None, dtype: DTypeLike = "float32") -> None:
        super().__init__(dtype)
        self.training = True
        scope = name_scope or _WORD_BREAK.sub("_", type(self).__name__).lower()
        self._full_name = unique_name.generate(scope)
        self._forward_pre_hooks: OrderedDict[int, Hook] = OrderedDict()
        self._forward_post_hooks: OrderedDict[int, Hook] = OrderedDict()

    def forward(self, *inputs: Any, **options: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def __call__(self, /, *inputs: Any, **options: Any) -> Any:
        if self._forward_pre_hooks or self._forward_post_hooks:
            return call_with_hooks(self, inputs, options)
        return self.forward(*inputs, **options)

    register_forward_post_hook = Hooked.register_forward_hook

    def full_name(self) -> str:
        return self._full_name

    def create_parameter(
        self,
        shape: Ints,
        attr: ParamAttrLike = None,
        dtype: DTypeLike | None = None,
        is_bias: bool = False,
        default_initializer: Initializer | None = None,
        device: object = None,
    ) -> Any:
        """A parameter named after this layer, which is to be assigned. None if `attr` is False."""
        with making_on(device):
            return new_parameter(self._full_name, shape, dtype, attr, is_bias, default_initializer)

    def create_tensor(
        self,
        name: str | None = None,
        persistable: bool | None = None,
        dtype: DTypeLike | None = None,
    ) -> Tensor:
        """An empty tensor named after this layer, for `assign` to fill."""
        tensor, scope = ops.zeros([0], dtype), self._full_name
        tensor.name = f"{scope}.{name}" if name else unique_name.generate(f"{scope}._generated_var")
        tensor.persistable = bool(persistable)
        return tensor

    create_variable = create_tensor

    def train(self: Self, mode: bool = True) -> Self:
        """Sets `training` here and in every sublayer, which dropout and batch norm follow."""
        if not isinstance(mode, bool):
            raise ValueError(f"train: mode must be a bool, got {mode!r}")
        return self._set_training(mode)

    def eval(self: Self) -> Self:
        # A subclass's `train` may call this, or be a training loop.
        return self._set_training(False)

    def _set_training(self: Self, mode: bool) -> Self:
        for layer in self.sublayers(include_self=True):
            vars(layer)["training"] = mode
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            parameter.clear_gradient(set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_gradients(not set_to_none)

    def requires_grad_(self: Self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.trainable = requires_grad
        return self

    def extra_repr(self) -> str:
        """The settings that printing shows in the layer's brackets."""
        return ""

    def __repr__(self) -> str:
        def indented(text: str) -> str:
            return f"\n{text}".replace("\n", "\n  ") + "\n" if text else ""

        extra = self.extra_repr()
        children = "\n".join(f"({name}): {child!r}" for name, child in self._sub_layers.items())
        extra = indented(extra) if "\n" in extra else extra
        return f"{type(self).__name__}({extra}{indented(children)})"
