"""Modules that hold other modules or parameters, as a list or a dict does."""

from __future__ import annotations

import operator
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import groupby
from typing import Any, ClassVar, TypeVar

from sampan.torch._tensor import Tensor
from sampan.torch.nn.modules.module import Module
from sampan.torch.nn.parameter import Parameter

__all__ = ["ModuleDict", "ModuleList", "ParameterDict", "ParameterList", "Sequential"]

Self = TypeVar("Self", bound="_List")


class _Holder(Module):
    """Holds modules, unless `_Parameters` is among its bases."""

    _table: ClassVar[str] = "_sub_layers"

    @property
    def _entries(self) -> dict[str, Any]:
        return vars(self)[self._table]  # type: ignore[no-any-return]

    def _enter(self, name: str, member: Any) -> None:
        self.add_module(name, member)

    def __len__(self) -> int:
        return len(self._entries)


class _Parameters(_Holder):
    _table = "_parameters"

    def _enter(self, name: str, member: Any) -> None:
        is_plain = isinstance(member, Tensor) and not isinstance(member, Parameter)
        self.register_parameter(name, Parameter(member) if is_plain else member)


class _List(_Holder):
    """Members by position. Those without a name of their own are named after their position."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries.values())

    def _name_at(self, index: int) -> str:
        if not -len(self) <= (position := operator.index(index)) < len(self):
            raise IndexError(f"{type(self).__name__}: no index {position} among {len(self)}")
        return [*self._entries][position]

    def _renumber(self, members: list[Any]) -> None:
        self._entries.clear()
        self.extend(members)

    def _holding(self, entries: dict[str, Any]) -> Any:
        return type(self)(entries.values())  # type: ignore[call-arg]

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self._holding(dict([*self._entries.items()][index]))
        return self._entries[self._name_at(index)]

    def __setitem__(self, index: int, member: Any) -> None:
        self._enter(self._name_at(index), member)

    def __delitem__(self, index: int | slice) -> None:
        members = [*self]
        del members[index]
        self._renumber(members)

    def append(self: Self, module: Any) -> Self:
        # A slice of a Sequential keeps its names, so the next position may be in use as one.
        number = next(n for n in range(len(self), 2 * len(self) + 1) if str(n) not in self._entries)
        self._enter(str(number), module)
        return self

    def extend(self: Self, modules: Iterable[Any]) -> Self:
        for member in [*modules]:
            self.append(member)
        return self

    __iadd__ = extend

    def __add__(self, other: Iterable[Any]) -> Any:
        return self._holding({}).extend([*self, *other])

    def insert(self: Self, index: int, module: Any) -> Self:
        *members, new = self.append(module)
        members.insert(index, new)
        self._renumber(members)
        return self

    def pop(self, key: int | slice) -> Any:
        found = self[key]
        del self[key]
        return found


class Sequential(_List):
    """Modules that run one after another. One dict gives them their names."""

    def __init__(self, *args: Any) -> None:
        super().__init__()
        is_dict = len(args) == 1 and isinstance(args[0], Mapping)
        for name, module in args[0].items() if is_dict else enumerate(args):
            self.add_module(str(name), module)

    def _holding(self, entries: dict[str, Any]) -> Any:
        return Sequential(entries)

    def __mul__(self, times: int) -> Sequential:
        if times <= 0:
            raise ValueError(f"Sequential: the number of repeats must be positive, got {times}")
        return Sequential(*[*self] * times)

    __rmul__ = __mul__

    def forward(self, input: Any) -> Any:
        for module in self._sub_layers.values():
            input = module(input)
        return input


class ModuleList(_List):
    """A list whose modules belong to the module that holds it."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        self.extend(() if modules is None else modules)

    def _child_lines(self) -> list[str]:
        """Neighbours that print alike take one line."""
        lines, first = [], 0
        for text, alike in groupby(map(repr, self)):
            n = len([*alike])
            lines.append(
                f"({first}-{first + n - 1}): {n} x {text}" if n > 1 else f"({first}): {text}"
            )
            first += n
        return lines


class ParameterList(_Parameters, _List):
    """A list whose parameters belong to the module that holds it."""

    def __init__(self, values: Iterable[Tensor] | None = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)

    def extra_repr(self) -> str:
        return "\n".join(_described(*entry, entry[1].dtype) for entry in self._entries.items())


class _Dict(_Holder):
    def __getitem__(self, key: str) -> Any:
        return self._entries[key]

    def __setitem__(self, key: str, member: Any) -> None:
        self._enter(key, member)

    def __delitem__(self, key: str) -> None:
        del self._entries[key]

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

    def update(self, modules: Any) -> None:
        for key, member in dict(modules).items():
            self[key] = member


class ModuleDict(_Dict):
    """An ordered dict whose modules belong to the module that holds it."""

    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self.update(modules or ())


class ParameterDict(_Parameters, _Dict):
    """An ordered dict whose parameters belong to the module that holds it."""

    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self.update(parameters or ())

    def update(self, parameters: Any) -> None:
        """As in PyTorch, the entries of a plain dict are taken in the order of their keys."""
        is_plain = type(parameters) is dict
        super().update([(k, parameters[k]) for k in sorted(parameters)] if is_plain else parameters)

    def extra_repr(self) -> str:
        return "\n".join(_described(*entry, entry[1].type()) for entry in self._entries.items())


def _described(name: str, parameter: Tensor, kind: object) -> str:
    return (
        f"  ({name}): Parameter containing: [{kind} of size {'x'.join(map(str, parameter.shape))}]"
    )
