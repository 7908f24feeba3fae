"""Paddle's second home for its functions. Calling the module makes a tensor."""

import sys
from inspect import isfunction
from typing import Any

import sampan
from sampan._functions.creation import as_tensor
from sampan._modules.namespace import Namespace, make_namespace

#: Paddle files its functions under these names too. Here each holds them all.
_FAMILIES = ("attribute", "creation", "logic", "manipulation", "math", "random", "search", "stat")

__path__: list[str] = []
__all__ = [
    name
    for name, value in (vars(sampan.linalg) | vars(sampan)).items()
    if isfunction(value) and not name.startswith("_")
]


class _Callable(Namespace):
    __call__ = staticmethod(as_tensor)

    def __getattr__(self, name: str) -> Any:
        if name in _FAMILIES:
            return self
        for home in () if name.startswith("_") else (sampan, sampan.linalg):
            if name in vars(home):
                return vars(home)[name]
        return super().__getattr__(name)


make_namespace(sys.modules[__name__], _Callable)
sys.modules.update({f"{__name__}.{family}": sys.modules[__name__] for family in _FAMILIES})
sys.modules[f"{__name__}.linalg"] = sampan.linalg
