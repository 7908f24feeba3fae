"""How a layer keeps its parameters, buffers and sublayers, and finds those of its sublayers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sampan._bridge.calling import paddle_style, with_synonyms
from sampan._tensor import Tensor
from sampan.nn._parameter import Parameter

if TYPE_CHECKING:
    from sampan.nn.layer.layers import Layer

Member = TypeVar("Member")

_TABLES = ("_parameters", "_sub_layers", "_buffers")


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


class Members:
    """Each member is in one of three tables, and is an attribute too. Any may be set to None."""

    def __init__(self) -> None:
        self._parameters: dict[str, Any] = {}
        self._sub_layers: dict[str, Any] = {}
        self._buffers: dict[str, Any] = {}
        self._non_persistable_buffer_names_set: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        fields = self.__dict__
        if "_buffers" in fields:
            for table in _TABLES:
                if name in fields[table]:
                    return fields[table][name]
        # This raises the usual error, or the one that a property of this name raised.
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        held = self._table_with(name)
        if isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        elif isinstance(value, Parameter):
            self._put("_parameters", name, value)
        elif isinstance(value, Members) and held != "_parameters":
            self._put("_sub_layers", name, value)
        elif isinstance(value, Tensor) and held in (None, "_buffers"):
            self._put("_buffers", name, value)
            if held is None:
                self._non_persistable_buffer_names_set.add(name)
        elif held is None:
            object.__setattr__(self, name, value)
        elif value is None:
            self._put(held, name, None)
        else:
            kind = ("Parameter", "Layer", "Tensor")[_TABLES.index(held)]
            hint = "; set_value changes its elements" if held == "_parameters" else ""
            raise TypeError(
                f"{type(self).__name__}.{name} must stay a {kind} or become None, "
                f"got {type(value).__name__}{hint}"
            )

    def __delattr__(self, name: str) -> None:
        if held := self._table_with(name):
            del self.__dict__[held][name]
            self._non_persistable_buffer_names_set.discard(name)
        else:
            object.__delattr__(self, name)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._parameters, *self._sub_layers, *self._buffers]

    def _table_with(self, name: str) -> str | None:
        return next((table for table in _TABLES if name in self.__dict__.get(table, ())), None)

    def _put(self, table: str, name: str, member: object) -> None:
        if table not in self.__dict__:
            raise ValueError(f"{type(self).__name__}: call super().__init__() before adding {name}")
        if self._table_with(name) not in (None, table):
            delattr(self, name)
        self.__dict__.pop(name, None)
        self.__dict__[table][name] = member

    def _add(self, op: str, table: str, kind: type, name: str, member: object) -> None:
        if not isinstance(name, str):
            raise TypeError(f"{op}: the name must be a string, got {name!r}")
        if not name or "." in name:
            raise KeyError(f"{op}: the name must not be empty or have a dot, got {name!r}")
        if hasattr(self, name) and self._table_with(name) != table:
            raise KeyError(f"{op}: the layer already has an attribute {name!r}")
        if member is not None and not isinstance(member, kind):
            raise TypeError(f"{op}: {name} must be a {kind.__name__}, got {type(member).__name__}")
        self._put(table, name, member)

    def add_parameter(self, name: str, parameter: Member) -> Member:
        self._add("add_parameter", "_parameters", Parameter, name, parameter)
        return parameter

    @paddle_style()
    def register_buffer(self, name: str, tensor: Tensor | None, persistable: bool = True) -> None:
        """Adds a tensor that is not trained. If `persistable`, it is part of `state_dict`."""
        self._add("register_buffer", "_buffers", Tensor, name, tensor)
        left_out = self._non_persistable_buffer_names_set
        (left_out.discard if persistable else left_out.add)(name)

    def add_sublayer(self, name: str, sublayer: Member) -> Member:
        if sublayer is not None and not isinstance(sublayer, Members):
            owner = type(self).__name__
            raise AssertionError(f"{owner}: sublayer {name} must be a Layer, got {sublayer!r}")
        self._sub_layers[name] = sublayer
        return sublayer

    add_module = register_module = add_sublayer
    register_parameter = add_parameter

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        return _once_each(self._sub_layers.items())

    def children(self) -> Iterator[Layer]:
        return (child for _, child in self.named_children())

    def named_sublayers(
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Layer] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Layer]]:
        """Every layer within this one, depth first, under its dotted path."""
        seen, layer = set() if layers_set is None else layers_set, cast("Layer", self)
        if layer in seen:
            return
        if remove_duplicate:
            seen.add(layer)
        if include_self:
            yield prefix, layer
        for name, child in self._sub_layers.items():
            if child is not None:
                yield from child.named_sublayers(_join(prefix, name), True, seen, remove_duplicate)

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def named_modules(
        self, memo: set[Layer] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        return self.named_sublayers(prefix, True, memo, remove_duplicate)

    def modules(self) -> Iterator[Layer]:
        return iter(self.sublayers(include_self=True))

    def _named(self, table: str, prefix: str, deep: bool, once: bool) -> Iterator[tuple[str, Any]]:
        layers = self.named_sublayers(prefix, True, None, once) if deep else [(prefix, self)]
        found = (
            (_join(path, name), member)
            for path, layer in layers
            for name, member in getattr(layer, table).items()
            if member is not None
        )
        return _once_each(found) if once else found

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

    def _at(self, table: str, target: str) -> Any:
        path, _, name = target.rpartition(".")
        owner = self.get_sublayer(path)
        if (member := getattr(owner, table).get(name)) is None:
            raise AttributeError(f"{type(owner).__name__} has no {name!r} among its {table[1:]}")
        return member

    def get_sublayer(self, target: str) -> Any:
        """The layer at a dotted path."""
        return self._at("_sub_layers", target) if target else self

    def get_parameter(self, target: str) -> Any:
        return self._at("_parameters", target)

    def get_buffer(self, target: str) -> Any:
        return self._at("_buffers", target)

    @with_synonyms
    def set_sublayer(self, target: str, layer: Layer, strict: bool = False) -> None:
        """Puts `layer` at a dotted path, where with `strict` there must be one already."""
        if not target or not isinstance(layer, Members):
            raise ValueError(f"set_sublayer: give a path and a Layer, got {target!r}, {layer!r}")
        path, _, name = target.rpartition(".")
        owner = self.get_sublayer(path)
        if strict or hasattr(owner, name):
            owner.get_sublayer(name)
        setattr(owner, name, layer)

    get_submodule, set_submodule = get_sublayer, set_sublayer


def _once_each(named: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = {id(None)}
    for name, member in named:
        if id(member) not in seen:
            seen.add(id(member))
            yield name, member
