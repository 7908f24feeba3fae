"""Makes `import paddle`, `import torch` and `import torchvision` give Sampan."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from sampan._modules.missing import POINTER

ALIASES = {"paddle": "sampan", "torch": "sampan.torch", "torchvision": "sampan.torchvision"}
if sys.platform == "emscripten":
    ALIASES["safetensors"] = "sampan._safetensors"


def _real_name(name: str) -> str | None:
    package, dot, rest = name.partition(".")
    return ALIASES[package] + dot + rest if package in ALIASES else None


class _AliasImporter(MetaPathFinder, Loader):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        real = _real_name(fullname)
        if real is None:
            return None
        if real not in sys.modules and find_spec(real) is None:
            # Declining would let a later finder supply the real Paddle or PyTorch.
            raise ModuleNotFoundError(f"Sampan has no {fullname}. {POINTER}", name=fullname)
        return ModuleSpec(fullname, self, loader_state=real)

    def exec_module(self, module: ModuleType) -> None:
        # An import returns whatever sys.modules holds afterwards. Swapping it here, rather than
        # in create_module, leaves the real module's __spec__ alone.
        assert module.__spec__ is not None
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)


def install_aliases() -> None:
    sys.meta_path.insert(0, _AliasImporter())
