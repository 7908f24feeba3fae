from __future__ import annotations

from collections.abc import Callable, Sequence
from types import GenericAlias
from typing import Any

__all__ = ["BaseTransform", "Compose"]

Keys = Sequence[str] | None


class Compose:
    """Transforms, one after another."""

    def __init__(self, transforms: Sequence[Callable[[Any], Any]]) -> None:
        self.transforms = transforms

    def __call__(self, data: Any) -> Any:
        for transform in self.transforms:
            data = transform(data)
        return data

    def __repr__(self) -> str:
        lines = "".join(f"    {transform}\n" for transform in self.transforms)
        return f"{type(self).__name__}(\n{lines})"


class BaseTransform:
    """Sends each field of a tuple to the method `_apply_KEY` for its key, by default "image".

    What the fields must share, such as a random choice, `_get_params` returns for `self.params`.
    """

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, keys: Keys = None) -> None:
        if keys is not None and not isinstance(keys, Sequence):
            raise ValueError(f"{type(self).__name__}: keys must be a sequence, got {keys!r}")
        self.keys = ("image",) if keys is None else keys
        self.params: Any = None
        for key in self.keys:
            if self._get_apply(key) is None:
                self._refuse(key)

    def __call__(self, inputs: Any) -> Any:
        fields = inputs if isinstance(inputs, tuple) else (inputs,)
        self.params = self._get_params(fields)
        changed = [self._get_apply(key)(x) for key, x in zip(self.keys, fields, strict=False)]
        return (
            changed[0] if len(changed) == len(fields) == 1 else (*changed, *fields[len(changed) :])
        )

    def _get_params(self, inputs: tuple[Any, ...]) -> Any:
        return None

    def _get_apply(self, key: str) -> Any:
        return getattr(self, f"_apply_{key}", None)

    def _apply_image(self, img: Any) -> Any:
        self._refuse("image")

    def _refuse(self, key: str) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _apply_{key}")


def span(owner: object, name: str, value: Any, center: float = 0, sizes: Any = (2,)) -> list[float]:
    """The bounds of a random choice: as given, or `value` to either side of `center`."""
    where = f"{type(owner).__name__}: {name} must be"
    if not isinstance(value, (list, tuple)):
        if value < 0:
            raise ValueError(f"{where} a range, or a number that is not negative, got {value}")
        return [center - value, center + value]
    if len(value) not in sizes:
        raise ValueError(f"{where} {' or '.join(map(str, sizes))} numbers, got {value}")
    return list(value)


def share(owner: object, name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise AssertionError(f"{type(owner).__name__}: {name} must be in [0, 1], got {value}")
    return value
