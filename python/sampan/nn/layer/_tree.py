"""How a layer keeps its parameters, buffers and sublayers, under the names that Paddle's `Layer`
and PyTorch's `Module` have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, TypeVar

Self = TypeVar("Self", bound="Tree")

_TABLES = ("_parameters", "_sub_layers", "_buffers")


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


class Tree:
    """Each member is in one of three tables, and is an attribute too. Any may be set to None."""

    _parameter_type: ClassVar[type]
    _tensor_type: ClassVar[type]
    #: Whether a tensor becomes a buffer by being assigned.
    _adopts_tensors: ClassVar[bool]
    #: What the error calls a member of each table, and what it advises for a parameter.
    _kinds: ClassVar[tuple[str, str, str]]
    _hint: ClassVar[str]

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
        elif isinstance(value, self._parameter_type):
            self._put("_parameters", name, value)
        elif isinstance(value, Tree) and held != "_parameters":
            self._put("_sub_layers", name, value)
        elif isinstance(value, self._tensor_type) and (
            held == "_buffers" or (held is None and self._adopts_tensors)
        ):
            self._put("_buffers", name, value)
            if held is None:
                self._non_persistable_buffer_names_set.add(name)
        elif held is None:
            object.__setattr__(self, name, value)
        elif value is None:
            self._put(held, name, None)
        else:
            kind = self._kinds[_TABLES.index(held)]
            hint = f"; {self._hint}" if held == "_parameters" else ""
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

    def _add_buffer(self, name: str, tensor: object, is_saved: bool) -> None:
        self._add("register_buffer", "_buffers", self._tensor_type, name, tensor)
        left_out = self._non_persistable_buffer_names_set
        (left_out.discard if is_saved else left_out.add)(name)

    def named_children(self) -> Iterator[tuple[str, Any]]:
        return _once_each(self._sub_layers.items())

    def children(self) -> Iterator[Any]:
        return (child for _, child in self.named_children())

    def named_modules(
        self, memo: set[Any] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        """This layer and every one within it, depth first, under its dotted path."""
        seen = set() if memo is None else memo
        if self in seen:
            return
        if remove_duplicate:
            seen.add(self)
        yield prefix, self
        for name, child in self._sub_layers.items():
            if child is not None:
                yield from Tree.named_modules(child, seen, _join(prefix, name), remove_duplicate)

    def modules(self) -> Iterator[Any]:
        return (layer for _, layer in Tree.named_modules(self))

    def apply(self: Self, fn: Callable[[Any], object]) -> Self:
        """Calls `fn` on every sublayer, children first, and last on this one."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def _named(self, table: str, prefix: str, deep: bool, once: bool) -> Iterator[tuple[str, Any]]:
        layers = Tree.named_modules(self, None, prefix, once) if deep else [(prefix, self)]
        found = (
            (_join(path, name), member)
            for path, layer in layers
            for name, member in getattr(layer, table).items()
            if member is not None
        )
        return _once_each(found) if once else found

    def _at(self, table: str, target: str) -> Any:
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if (member := getattr(owner, table).get(name)) is None:
            raise AttributeError(f"{type(owner).__name__} has no {name!r} among its {table[1:]}")
        return member

    def get_submodule(self, target: str) -> Any:
        """The layer at a dotted path."""
        return self._at("_sub_layers", target) if target else self

    def get_parameter(self, target: str) -> Any:
        return self._at("_parameters", target)

    def get_buffer(self, target: str) -> Any:
        return self._at("_buffers", target)

    def set_submodule(self, target: str, module: Any, strict: bool = False) -> None:
        """Puts a layer at a dotted path, where with `strict` there must be one already."""
        if not target or not isinstance(module, Tree):
            raise ValueError(f"give a path and a {self._kinds[1]}, got {target!r} and {module!r}")
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if strict or hasattr(owner, name):
            owner.get_submodule(name)
        setattr(owner, name, module)


def _once_each(named: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    seen = {id(None)}
    for name, member in named:
        if id(member) not in seen:
            seen.add(id(member))
            yield name, member
