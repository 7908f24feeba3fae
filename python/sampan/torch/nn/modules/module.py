"""The class from which every layer and network derives."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from sampan.nn.layer._hooks import Hook, Hooked, HookRemoveHelper, call_with_hooks
from sampan.torch._tensor import Tensor
from sampan.torch.nn.modules._backward_hooks import call_with_backward_hooks
from sampan.torch.nn.modules._state import State
from sampan.torch.nn.parameter import Buffer, Parameter

__all__ = ["Module"]

Self = TypeVar("Self", bound="Module")


class Module(State, Hooked):
    """A part of a network. Parameters and modules that are assigned to it are its own."""

    _parameter_type, _tensor_type, _adopts_tensors = Parameter, Tensor, False
    _kinds, _hint = ("Parameter", "Module", "Tensor"), "assign to its data, or call copy_"

    def __init__(self) -> None:
        super().__init__()
        self.training = True
        self._forward_pre_hooks: OrderedDict[int, Hook] = OrderedDict()
        self._forward_post_hooks: OrderedDict[int, Hook] = OrderedDict()
        self._backward_hooks: OrderedDict[int, Hook] = OrderedDict()

    @property
    def _modules(self) -> dict[str, Any]:
        return self._sub_layers

    @property
    def _forward_hooks(self) -> OrderedDict[int, Hook]:
        return self._forward_post_hooks

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Buffer):
            self._add_buffer(name, value, value.persistent)
        else:
            super().__setattr__(name, value)

    def _put(self, table: str, name: str, member: object) -> None:
        if table not in self.__dict__:
            raise AttributeError(f"{type(self).__name__}: call super().__init__() before {name} =")
        super()._put(table, name, member)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._backward_hooks:
            return call_with_backward_hooks(self, args, kwargs)
        if self._forward_pre_hooks or self._forward_post_hooks:
            return call_with_hooks(self, args, kwargs)
        return self.forward(*args, **kwargs)

    def register_full_backward_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> HookRemoveHelper:
        """Calls `hook(module, grad_input, grad_output)`. It may return another `grad_input`."""
        return HookRemoveHelper(self._backward_hooks, Hook(hook), prepend)

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        self._add("register_parameter", "_parameters", Parameter, name, param)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that is not trained. If `persistent`, it is part of `state_dict`."""
        self._add_buffer(name, tensor, persistent)

    def add_module(self, name: str, module: Module | None) -> None:
        self._add("add_module", "_sub_layers", Module, name, module)

    register_module = add_module

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self._named("_parameters", prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Any]:
        return (parameter for _, parameter in self.named_parameters("", recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self._named("_buffers", prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Any]:
        return (buffer for _, buffer in self.named_buffers("", recurse))

    def train(self: Self, mode: bool = True) -> Self:
        """Sets `training` here and in every submodule, which dropout and batch norm follow."""
        if not isinstance(mode, bool):
            raise ValueError(f"train: mode must be a bool, got {mode!r}")
        vars(self)["training"] = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self: Self) -> Self:
        return self.train(False)

    def requires_grad_(self: Self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.requires_grad = requires_grad
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            parameter._inner.clear_gradient(not set_to_none)

    def extra_repr(self) -> str:
        """The settings that printing shows in the module's brackets."""
        return ""

    def _get_name(self) -> str:
        return type(self).__name__

    def _child_lines(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._sub_layers.items()]

    def __repr__(self) -> str:
        extra, children = self.extra_repr(), self._child_lines()
        inside = "\n".join([extra, *children] if extra else children)
        if children or "\n" in inside:
            inside = f"\n{inside}".replace("\n", "\n  ") + "\n"
        return f"{self._get_name()}({inside})"
