"""Lets a program choose how the tensors that gradients will need are kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import local
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor

_thread = local()


def _exchange(pack: Callable[[Tensor], object] | None) -> Any:
    before, _thread.pack = getattr(_thread, "pack", None), pack
    ops.set_pack_hook(pack)
    return before


@contextmanager
def saved_tensors_hooks(
    pack_hook: Callable[[Tensor], Any], unpack_hook: Callable[[Any], Tensor]
) -> Iterator[None]:
    """In this block, ops keep `pack_hook(x)` in place of each tensor that they save.

    The backward pass gives that to `unpack_hook`, which returns the tensor.
    """
    if not callable(pack_hook) or not callable(unpack_hook):
        raise TypeError("saved_tensors_hooks: both hooks must be functions")
    before = _exchange(lambda x: partial(unpack_hook, pack_hook(x)))
    try:
        yield
    finally:
        _exchange(before)
