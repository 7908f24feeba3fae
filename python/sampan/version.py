"""The version of the Paddle whose dialect is on, and the libraries that this build has."""

import sys
from typing import Any

import sampan
from sampan._generated import ops
from sampan._modules.namespace import Namespace, make_namespace

_PARTS = ("major", "minor", "patch")
rc = "0"
hip = None


def cuda() -> str:
    """The library's version. Paddle spells its absence as text too."""
    return str((ops.cuda_versions() or ["False"])[0])


def cudnn() -> str:
    return str((ops.cuda_versions() or ["False"])[-1])


def nccl() -> str:
    return "0"


def xpu() -> str:
    return "False"


xpu_xre = xpu_xccl = xpu_xhpc = xpu


def tensorrt() -> str:
    return "None"


def show() -> None:
    for name in ("full_version", *_PARTS, "rc"):
        print(f"{name}: {getattr(sys.modules[__name__], name)}")
    print(f"cuda: {cuda()}\ncudnn: {cudnn()}\nnccl: {nccl()}")


class _Version(Namespace):
    @property
    def full_version(self) -> str:
        return str(sampan.__version__)  # type: ignore[attr-defined]

    def __getattr__(self, name: str) -> Any:
        if name in _PARTS:
            return self.full_version.split(".")[_PARTS.index(name)]
        return super().__getattr__(name)


make_namespace(sys.modules[__name__], _Version)
