"""Layers that drop elements at random in training."""

from sampan.nn.layer._generated import dropout as generated
from sampan.nn.layer._generated.dropout import *  # noqa: F403

__all__ = generated.__all__


class Dropout(generated.Dropout):  # type: ignore[no-redef]
    def extra_repr(self) -> str:
        return f"{self._listing(**self._settings('p', 'axis', 'mode'))}, inplace={self.inplace}"
