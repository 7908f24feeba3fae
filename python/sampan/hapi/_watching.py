from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sampan._functions.grad_mode import no_grad
from sampan.nn import Layer


@contextmanager
def watching(net: Layer, layers: Iterable[Layer], hook: Callable[..., Any]) -> Iterator[None]:
    """A block in which `net` evaluates, and `hook` sees the inputs and output of `layers`."""
    with ExitStack() as undo, no_grad():
        for layer in net.sublayers(include_self=True):
            undo.callback(setattr, layer, "training", layer.training)
        net.eval()
        for layer in layers:
            undo.callback(layer.register_forward_post_hook(hook).remove)
        yield
