"""Paddle's names for adding and finding a layer's parameters, buffers and sublayers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from sampan._bridge.calling import paddle_style, with_synonyms
from sampan._tensor import Tensor
from sampan.nn._parameter import Parameter
from sampan.nn.layer._tree import Tree

if TYPE_CHECKING:
    from sampan.nn.layer.layers import Layer

Member = TypeVar("Member")


class Members(Tree):
    _parameter_type, _tensor_type, _adopts_tensors = Parameter, Tensor, True
    _kinds, _hint = ("Parameter", "Layer", "Tensor"), "set_value changes its elements"

    def add_parameter(self, name: str, parameter: Member) -> Member:
        self._add("add_parameter", "_parameters", Parameter, name, parameter)
        return parameter

    @paddle_style()
    def register_buffer(self, name: str, tensor: Tensor | None, persistable: bool = True) -> None:
        """Adds a tensor that is not trained. If `persistable`, it is part of `state_dict`."""
        self._add_buffer(name, tensor, persistable)

    def add_sublayer(self, name: str, sublayer: Member) -> Member:
        if sublayer is not None and not isinstance(sublayer, Members):
            owner = type(self).__name__
            raise AssertionError(f"{owner}: sublayer {name} must be a Layer, got {sublayer!r}")
        self._sub_layers[name] = sublayer
        return sublayer

    add_module = register_module = add_sublayer
    register_parameter = add_parameter

    def named_sublayers(
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Layer] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Layer]]:
        """Every layer within this one, depth first, under its dotted path."""
        found = Tree.named_modules(self, layers_set, prefix, remove_duplicate)
        return (entry for entry in found if include_self or entry[1] is not self)

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    @paddle_style()
    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        return self._named("_parameters", prefix, include_sublayers, remove_duplicate)

    @paddle_style()
    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    @paddle_style()
    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return self._named("_buffers", prefix, include_sublayers, remove_duplicate)

    @paddle_style()
    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        return [buffer for _, buffer in self.named_buffers("", include_sublayers)]

    get_sublayer = Tree.get_submodule

    @with_synonyms
    def set_sublayer(self, target: str, layer: Layer, strict: bool = False) -> None:
        """Puts `layer` at a dotted path, where with `strict` there must be one already."""
        Tree.set_submodule(self, target, layer, strict)

    set_submodule = set_sublayer  # type: ignore[assignment]
