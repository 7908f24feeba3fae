"""Data sets, transforms and networks for images."""

import sys as _sys
import typing as _typing

from sampan._modules import namespace as _namespace
from sampan.vision.image import get_image_backend as get_image_backend
from sampan.vision.image import image_load as image_load
from sampan.vision.image import set_image_backend as set_image_backend

if _typing.TYPE_CHECKING:
    from sampan.vision import datasets as datasets
    from sampan.vision import ops as ops
    from sampan.vision import transforms as transforms


class _Vision(_namespace.Namespace):
    _lazy = ("datasets", "models", "ops", "transforms")

    def __getattr__(self, name: str) -> _typing.Any:
        """Paddle repeats the names of these submodules here, as in `vision.LeNet`."""
        if name not in self._lazy and not name.startswith("_"):
            for submodule in ("transforms", "datasets", "models"):
                if name in (names := vars(getattr(self, submodule))):
                    return names[name]
        return super().__getattr__(name)


_namespace.make_namespace(_sys.modules[__name__], _Vision)
