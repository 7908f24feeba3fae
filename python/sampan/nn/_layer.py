import re
from collections import Counter
from collections.abc import Iterator
from textwrap import indent
from typing import Any, TypeVar

from sampan.nn._parameter import Parameter

Self = TypeVar("Self", bound="Layer")

_made: Counter[str] = Counter()


class Layer:
    """A part of a network. Its parameters and sublayers are found among its attributes."""

    training = True

    def __init__(self, name_scope: str | None = None) -> None:
        scope = name_scope or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(self).__name__).lower()
        self._full_name = f"{scope}_{_made[scope]}"
        _made[scope] += 1

    def forward(self, *inputs: Any, **options: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        return self.forward(*inputs, **options)

    def full_name(self) -> str:
        return self._full_name

    def add_sublayer(self, name: str, sublayer: Self) -> Self:
        setattr(self, name, sublayer)
        return sublayer

    def named_children(self) -> Iterator[tuple[str, "Layer"]]:
        return ((name, field) for name, field in vars(self).items() if isinstance(field, Layer))

    def children(self) -> Iterator["Layer"]:
        return (child for _, child in self.named_children())

    def named_sublayers(
        self, prefix: str = "", include_self: bool = False
    ) -> Iterator[tuple[str, "Layer"]]:
        """Every layer within this one, depth first and once each."""
        seen: set[int] = set()
        pending: list[tuple[str, Layer]] = [(prefix, self)]
        while pending:
            path, layer = pending.pop()
            if id(layer) in seen:
                continue
            seen.add(id(layer))
            if include_self or layer is not self:
                yield path, layer
            pending += [(_join(path, name), child) for name, child in layer.named_children()][::-1]

    def sublayers(self, include_self: bool = False) -> list["Layer"]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """Every parameter, once each, under its dotted path."""
        seen: set[int] = set()
        layers = self.named_sublayers(prefix, True) if include_sublayers else [(prefix, self)]
        for path, layer in layers:
            for name, field in vars(layer).items():
                if isinstance(field, Parameter) and id(field) not in seen:
                    seen.add(id(field))
                    yield _join(path, name), field

    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            parameter.clear_gradient(set_to_zero)

    def train(self: Self, mode: bool = True) -> Self:
        for layer in self.sublayers(include_self=True):
            layer.training = mode
        return self

    def eval(self: Self) -> Self:
        return self.train(False)

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        children = "".join(f"({name}): {child!r}\n" for name, child in self.named_children())
        inside = f"\n{indent(children, '  ')}" if children else ""
        return f"{type(self).__name__}({self.extra_repr()}{inside})"


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
