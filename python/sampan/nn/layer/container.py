"""Layers that hold other layers or parameters, as a list or a dict does."""

from __future__ import annotations

import operator
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any, TypeVar

from sampan._bridge.calling import with_synonyms
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import Parameter
from sampan.nn.layer.layers import Layer

__all__ = ["LayerDict", "LayerList", "ParameterDict", "ParameterList", "Sequential"]

Self = TypeVar("Self", bound="_List")


class _List(Layer):
    """Sublayers by position. Those without a name of their own are named after their position."""

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[Layer]:
        return iter(self._sub_layers.values())

    def _name_at(self, key: int | str) -> str:
        if isinstance(key, str):
            return key
        if not -len(self) <= (position := operator.index(key)) < len(self):
            raise IndexError(f"{type(self).__name__}: no index {position} in {len(self)} layers")
        return [*self._sub_layers][position]

    def _renumber(self, entries: Iterable[tuple[str, Layer]]) -> None:
        self._sub_layers = {
            str(position) if name.isdigit() else name: layer
            for position, (name, layer) in enumerate(entries)
        }

    def __getitem__(self, key: int | str | slice) -> Any:
        if isinstance(key, slice):
            return self._holding([*self][key])
        return self._sub_layers[self._name_at(key)]

    def _holding(self, layers: list[Layer]) -> _List:
        return LayerList(layers)

    def __setitem__(self, key: int | str, layer: Layer) -> None:
        self.add_sublayer(self._name_at(key), layer)

    @with_synonyms
    def append(self: Self, sublayer: Layer) -> Self:
        number = len(self)
        # After a deletion from a Sequential, the next position may be in use as a name.
        while str(number) in self._sub_layers:
            number += 1
        self.add_sublayer(str(number), sublayer)
        return self

    @with_synonyms
    def extend(self: Self, sublayers: Iterable[Layer]) -> Self:
        for layer in [*sublayers]:
            self.append(layer)
        return self

    @with_synonyms
    def insert(self: Self, index: int, sublayer: Layer) -> Self:
        if abs(index) > len(self):
            raise IndexError(f"{type(self).__name__}: no index {index} in {len(self)} layers")
        *entries, new = self.append(sublayer)._sub_layers.items()
        entries.insert(index, new)
        self._renumber(entries)
        return self


class Sequential(_List):
    """Layers that run one after another. Each may be given as a pair of a name and a layer."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        is_dict = len(layers) == 1 and isinstance(layers[0], Mapping)
        for position, entry in enumerate(layers[0].items() if is_dict else layers):
            is_pair = isinstance(entry, tuple | list) and entry and isinstance(entry[0], str)
            self.add_sublayer(*(entry if is_pair else (str(position), entry)))

    def forward(self, input: Any) -> Any:
        for layer in self._sub_layers.values():
            input = layer(input)
        return input

    def _holding(self, layers: list[Layer]) -> _List:
        return Sequential(*layers)

    def __setitem__(self, key: int | str, layer: Layer) -> None:
        super().__setitem__(str(key) if key == len(self) else key, layer)

    def __delitem__(self, key: int | str) -> None:
        """The other layers keep their names, and so their keys in `state_dict`."""
        del self._sub_layers[str(key) if str(key) in self._sub_layers else self._name_at(key)]


class LayerList(_List):
    """A list whose layers belong to the layer that holds it."""

    @with_synonyms
    def __init__(self, sublayers: Iterable[Layer] | None = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def __delitem__(self, key: int | slice) -> None:
        entries = [*self._sub_layers.items()]
        del entries[key]
        self._renumber(entries)

    def pop(self, key: int | slice) -> Any:
        found = self[key]
        del self[key]
        return found

    def __add__(self, other: Iterable[Layer]) -> LayerList:
        return LayerList([*self, *other])

    def __iadd__(self, other: Iterable[Layer]) -> LayerList:
        return self.extend(other)


class _Dict(Layer):
    """The members of one kind, by name."""

    @property
    def _entries(self) -> dict[str, Any]:
        raise NotImplementedError

    def __setitem__(self, key: str, member: Any) -> None:
        raise NotImplementedError

    def __getitem__(self, key: str) -> Any:
        return self._entries[key]

    def __delitem__(self, key: str) -> None:
        del self._entries[key]

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def keys(self) -> KeysView[str]:
        return self._entries.keys()

    def values(self) -> ValuesView[Any]:
        return self._entries.values()

    def items(self) -> ItemsView[str, Any]:
        return self._entries.items()

    def pop(self, key: str) -> Any:
        return self._entries.pop(key)

    def clear(self) -> None:
        self._entries.clear()

    @with_synonyms
    def update(self, sublayers: Any) -> None:
        for key, member in dict(sublayers).items():
            self[key] = member


class LayerDict(_Dict):
    """An ordered dict whose layers belong to the layer that holds it."""

    @with_synonyms
    def __init__(self, sublayers: Any = None) -> None:
        super().__init__()
        self.update(sublayers or ())

    @property
    def _entries(self) -> dict[str, Any]:
        return self._sub_layers

    def __setitem__(self, key: str, member: Layer) -> None:
        self.add_sublayer(key, member)


class ParameterDict(_Dict):
    """An ordered dict whose parameters belong to the layer that holds it."""

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self.update(parameters or ())

    @property
    def _entries(self) -> dict[str, Any]:
        return self._parameters

    def __setitem__(self, key: str, member: Parameter) -> None:
        self.add_parameter(key, member)


class ParameterList(Layer):
    """A list whose parameters belong to the layer that holds it."""

    def __init__(self, parameters: Iterable[Parameter] | None = None) -> None:
        super().__init__()
        for parameter in parameters or ():
            self.append(parameter)

    def append(self, parameter: Parameter) -> ParameterList:
        self.add_parameter(str(len(self)), parameter)
        return self

    def __getitem__(self, idx: int) -> Any:
        return [*self][idx]

    def __setitem__(self, idx: int, param: Tensor) -> None:
        """Copies the elements into the parameter that is there."""
        ops.copy_from(self[idx], param)

    def __len__(self) -> int:
        return len(self._parameters)

    def __iter__(self) -> Iterator[Parameter]:
        return iter(self._parameters.values())
