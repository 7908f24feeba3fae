"""The transforms that the first version has too, made to take whole samples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any

from sampan.torchvision import transforms as first
from sampan.torchvision.transforms._base import Sometimes, happens, integer
from sampan.torchvision.transforms._geometry import margins
from sampan.torchvision.transforms._images import dimensions
from sampan.torchvision.transforms.v2 import functional
from sampan.torchvision.transforms.v2._compose import checked_probability
from sampan.torchvision.transforms.v2._transform import Transform, as_sample

_UNCHANGED = (
    *("CenterCrop", "ColorJitter", "FiveCrop", "Grayscale", "RandomAdjustSharpness"),
    *("RandomAffine", "RandomAutocontrast", "RandomEqualize", "RandomGrayscale"),
    *("RandomHorizontalFlip", "RandomInvert", "RandomPerspective", "RandomPosterize"),
    *("RandomResizedCrop", "RandomRotation", "RandomSolarize", "RandomVerticalFlip", "TenCrop"),
)


def _listed(value: Any) -> list[Any]:
    return list(value) if hasattr(value, "__iter__") else [value]


def _erasing_value(value: Any) -> list[float] | None:
    return None if value == "random" else list(map(float, _listed(value)))


#: The attributes that the second version holds in another form, by class.
_FORMS: dict[str, dict[str, Callable[[Any], Any]]] = {
    **{name: {} for name in _UNCHANGED},
    "GaussianBlur": {"sigma": lambda ends: list(map(float, ends))},
    "Normalize": {"mean": _listed, "std": _listed},
    "Pad": {"padding": lambda given: given if isinstance(given, int) else list(given)},
    "RandomErasing": {"value": _erasing_value},
    "Resize": {"size": _listed},
}
__all__ = ["RandomCrop", *_FORMS]
_DRAW_BY_SIZE = (
    *(first.RandomAffine, first.RandomCrop, first.RandomErasing, first.RandomPerspective),
    first.RandomResizedCrop,
)


class _Shared(Transform):
    """Comes before a class of the first version among the bases, and uses its two steps."""

    _draw: Callable[[Any], Any]
    _change: Callable[[Any, Any], Any]
    _forms: dict[str, Callable[[Any], Any]]
    _resize = staticmethod(functional.resize)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, form in self._forms.items():
            setattr(self, name, form(getattr(self, name)))
        if mode := vars(self).get("interpolation"):
            given = signature(super().__init__).bind(*args, **kwargs).arguments
            self.interpolation = given.get("interpolation", mode.value)
        if isinstance(self, Sometimes):
            checked_probability(self, self.p)

    def forward(self, *inputs: Any) -> Any:
        if isinstance(self, Sometimes) and not happens(self.p):
            return as_sample(inputs)
        return super().forward(*inputs)

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        owner = type(self).__name__
        if isinstance(self, _DRAW_BY_SIZE):
            sizes = {tuple(dimensions(owner, image)[1:]) for image in flat_inputs}
            if len(sizes) != 1:
                error = ValueError if sizes else TypeError
                raise error(f"{owner}: a sample needs images of one size, got {sorted(sizes)}")
        return {"drawn": self._draw(flat_inputs[0] if flat_inputs else None)}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.like(inpt, self._change(inpt, params["drawn"]))


for _name, _forms in _FORMS.items():
    _base = getattr(first, _name)
    _members = {"__doc__": _base.__doc__, "__module__": __name__, "_forms": _forms}
    globals()[_name] = type(_name, (_Shared, _base), _members)


class RandomCrop(_Shared, first.RandomCrop):
    """A rectangle of `size` from anywhere in the image, after that has been padded."""

    _forms = {"padding": lambda given: margins(given, "constant") if given else None}  # noqa: RUF012

    @classmethod
    def _rectangle(cls, rows: int, columns: int, height: int, width: int) -> Any:
        """An axis that leaves no choice draws no number."""
        cls._check_fit(rows, columns, height, width)
        top, left = (integer(0, n + 1) if n else 0 for n in (rows - height, columns - width))
        return top, left, height, width

    def _change(self, img: Any, drawn: tuple[Sequence[list[int]], Any]) -> Any:
        """It pads once, which a reflection shows."""
        borders, rectangle = drawn
        return first.RandomCrop._change(
            self, img, ([list(map(sum, zip(*borders, strict=True)))], rectangle)
        )
