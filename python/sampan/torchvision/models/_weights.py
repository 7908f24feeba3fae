"""The weights that torchvision trained on ImageNet, and the functions that build each network."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Callable
from enum import Enum
from fnmatch import fnmatch
from functools import cache, partial
from typing import Any, NamedTuple

from sampan import torch
from sampan.torchvision.models._presets import ImageClassification
from sampan.utils._datasets import advice, shipped, user_file
from sampan.utils._published import FILES, plain_name
from sampan.utils.download import DownloadError

__all__ = [
    *("Weights", "WeightsEnum", "get_model", "get_model_builder", "get_model_weights"),
    *("get_weight", "list_models"),
]

_CLASSES = 1000
_FOLDER = "checkpoints"
_OLD_NAME = re.compile(r"(denselayer\d+\.(?:norm|conv))\.([12])")
_BUILDERS: dict[str, Callable[..., Any]] = {}
_ENUMS: dict[str, Any] = {}


class Weights(NamedTuple):
    url: str
    transforms: Callable[..., Any]


@cache
def _meta() -> dict[str, Any]:
    return {"categories": shipped("imagenet-classes.txt").decode().splitlines()}


class WeightsEnum(Enum):
    """The weights of one network. `DEFAULT` is the newest."""

    @property
    def url(self) -> str:
        return str(self.value.url)

    @property
    def transforms(self) -> Any:
        """What makes the transform that the weights expect their images to have passed."""
        return self.value.transforms

    @property
    def meta(self) -> dict[str, Any]:
        return _meta()

    @classmethod
    def verify(cls, obj: Any) -> Any:
        """A member, from itself or its name. None stays None."""
        if obj is None or isinstance(obj, cls):
            return obj
        if not isinstance(obj, str):
            raise TypeError(f"weights must be one of {cls.__name__}, or its name, got {obj!r}")
        name = obj.removeprefix(f"{cls.__name__}.")
        if name not in cls.__members__:
            raise KeyError(f"{cls.__name__} has {', '.join(cls.__members__)}, and no {name}")
        return cls[name]

    def get_state_dict(self, **kwargs: Any) -> Any:
        """From SAMPAN_DATA, or by `torch.hub.load_state_dict_from_url`, with these arguments."""
        name = plain_name(self.url)
        if path := user_file(_FOLDER, name):
            kwargs.setdefault("model_dir", path.parent)
        try:
            return torch.hub.load_state_dict_from_url(self.url, **kwargs)
        except DownloadError as error:
            raise DownloadError(f"{error}. {advice(_FOLDER, name)}") from None

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return get_weight, (repr(self),)


def _enum(name: str, module: str) -> Any:
    """The table of published files lists each member under its full name, the newest last."""
    members = {}
    for file in FILES:
        owner, _, version = file.name.partition(".")
        if owner == name:
            is_newer_recipe = version.endswith("V2") or "64X4D" in name
            side = 232 if is_newer_recipe else 256
            preset = partial(ImageClassification, crop_size=224, resize_size=side)
            members[version] = Weights(file.url, preset)
    members["DEFAULT"] = [*members.values()][-1]
    define: Any = WeightsEnum
    return define(name, members, module=module)


def _chosen(name: str, enum: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Takes the weights and `progress` out of a call, which may be in the older spelling."""
    given = dict(zip(("pretrained", "progress"), args, strict=False))
    for key in ("weights", "pretrained", "progress"):
        if key in options:
            if key in given:
                raise TypeError(f"{name}: {key} is given twice")
            given[key] = options.pop(key)
    if len(args) > 2 or {"weights", "pretrained"} <= given.keys():
        raise TypeError(f"{name}: give either weights or pretrained, and the rest by keyword")
    weights = given.get("weights", given.get("pretrained"))
    if "pretrained" in given or isinstance(weights, bool):
        if not isinstance(weights, (str, WeightsEnum)):
            weights = enum.IMAGENET1K_V1 if weights else None
        warnings.warn(f"{name}: pretrained is deprecated; use weights={weights}", stacklevel=3)
    return enum.verify(weights), given.get("progress", True)


def publish(module: str, name: str, label: str, network: partial[Any] | type) -> list[str]:
    """Defines the function `name` and the enum `label_Weights` in `module`, and lists the two."""
    enum = _enum(f"{label}_Weights", module)

    def build(*args: Any, **options: Any) -> Any:
        weights, progress = _chosen(name, enum, args, options)
        if weights is None:
            return network(**options)
        if options.setdefault("num_classes", _CLASSES) != _CLASSES:
            raise ValueError(
                f"{name}: the weights are for {_CLASSES} classes, got {options['num_classes']}. "
                "Load them, and then replace the last layer."
            )
        # VGG alone leaves its initialisation out, which shows in the random numbers that follow.
        model = network(**({"init_weights": False} if label.startswith("VGG") else {}), **options)
        state = weights.get_state_dict(progress=progress, check_hash=True)
        model.load_state_dict(_up_to_date(state, model))
        return model

    build.__name__ = build.__qualname__ = name
    build.__module__ = module
    build.__doc__ = f"{label}, with `weights` from `{enum.__name__}`. Its class takes the rest."
    _BUILDERS[name], _ENUMS[name] = build, enum
    vars(sys.modules[module]).update({name: build, enum.__name__: enum})
    return [name, enum.__name__]


def _up_to_date(state: dict[str, Any], model: Any) -> dict[str, Any]:
    """The oldest files lack batch norm's count, and DenseNet's spell `norm1` as `norm.1`."""
    counts = {k: v for k, v in model.state_dict().items() if k.endswith("num_batches_tracked")}
    return counts | {_OLD_NAME.sub(r"\1\2", key): value for key, value in state.items()}


def get_model_builder(name: str) -> Callable[..., Any]:
    if name.lower() not in _BUILDERS:
        raise ValueError(f"Sampan has no model {name!r}. It has {', '.join(list_models())}.")
    return _BUILDERS[name.lower()]


def get_model(name: str, **config: Any) -> Any:
    return get_model_builder(name)(**config)


def get_model_weights(name: Any) -> Any:
    """The enum of a network, from its function or that function's name."""
    return _ENUMS[get_model_builder(getattr(name, "__name__", name)).__name__]


def get_weight(name: str) -> Any:
    """A member of an enum, from a name such as "ResNet18_Weights.DEFAULT"."""
    owner, _, member = name.partition(".")
    for enum in _ENUMS.values():
        if enum.__name__ == owner and member:
            return enum.verify(member)
    raise ValueError(f"Sampan has no weights {name!r}")


def list_models(module: Any = None, include: Any = None, exclude: Any = None) -> list[str]:
    """The names of the functions. `include` and `exclude` are one or more shell patterns."""

    def matches(name: str, patterns: Any) -> bool:
        return any(
            fnmatch(name, p) for p in ([patterns] if isinstance(patterns, str) else patterns)
        )

    return [
        name
        for name in sorted(_BUILDERS)
        if module is None or module.__name__ == __package__
        if matches(name, include or "*") and not matches(name, exclude or ())
    ]
