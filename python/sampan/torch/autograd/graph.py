"""Lets a program choose how the tensors that gradients will need are kept."""

from collections.abc import Callable
from typing import Any

from sampan import autograd
from sampan.torch._lifting import unwrap, wrap


def saved_tensors_hooks(pack_hook: Callable[[Any], Any], unpack_hook: Callable[[Any], Any]) -> Any:
    """In this block ops keep `pack_hook(x)`, which the backward pass gives to `unpack_hook`."""
    return autograd.saved_tensors_hooks(
        lambda x: pack_hook(wrap(x)), lambda packed: unwrap(unpack_hook(packed))
    )
