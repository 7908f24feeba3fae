"""What a tensor knows about gradients, and the backward pass."""

import gc
import math
from collections.abc import Callable, Sequence
from typing import Any

from sampan import Tensor
from sampan._bridge.place import moved
from sampan._generated import ops
from sampan.torch._forms import offer
from sampan.torch._lifting import Wrapper, node_name, unwrap, wrap


class Node(str):
    """What made a tensor."""

    def name(self) -> str:
        return self[:]

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"

    __str__ = __repr__


def node_text(x: Tensor) -> str | None:
    if x.is_leaf:
        return None
    node = vars(x).get("_node") or node_name(ops.grad_fn_name(x))
    return str(node(x) if callable(node) else node)


def get_grad(x: Tensor) -> Tensor | None:
    # In Paddle a gradient always asks for a gradient of its own.
    grad = x.grad
    return grad.detach() if grad is not None and grad.is_leaf else grad


def set_grad(x: Tensor, grad: Tensor | None) -> None:
    """Paddle keeps a copy, and PyTorch the tensor itself."""
    if grad is not None and grad.dtype is not x.dtype:
        raise RuntimeError(f"grad: the dtype must be {x.dtype.value}, got {grad.dtype.value}")
    ops.set_grad(x, grad)
    if grad is None or (kept := x.grad) is None:
        return
    if grad.is_leaf:
        ops.set_data(kept, moved(grad, x.place))
    else:
        # Writing to the stored gradient is what gives it a history.
        kept.stop_gradient = True
        was_enabled = ops.exchange_grad_enabled(True)
        try:
            ops.write_out(kept, grad)
        finally:
            ops.exchange_grad_enabled(was_enabled)


def retains_grad(x: Tensor) -> bool:
    return "_retains_grad" in vars(x)


@offer("retain_grad", function=False)
def _retain_grad(x: Tensor) -> None:
    if x.stop_gradient:
        raise RuntimeError("retain_grad: the tensor must have requires_grad set")
    if not x.is_leaf:
        ops.retain_grads(x)
        vars(x)["_retains_grad"] = True


def _receivers() -> list[Tensor]:
    """Each live tensor whose `grad` a backward pass fills. The core does not list a graph's."""
    found = (vars(x).get("_inner") for x in gc.get_objects() if issubclass(type(x), Wrapper))
    tracked = (x for x in found if x is not None and not x.stop_gradient)
    return [x for x in tracked if x.is_leaf or retains_grad(x)]


def _accumulate(
    x: Tensor, gradient: Tensor | None, inputs: Sequence[Tensor], keep: bool, create_graph: bool
) -> None:
    targets = list({ops.node_number(target): target for target in inputs}.values())
    grads = ops.grad([x], targets, [gradient], keep, create_graph, allow_unused=True)
    for target, grad in zip(targets, grads, strict=True):
        if grad is not None:
            old, new = get_grad(target), grad.detach() if grad.is_leaf else grad
            set_grad(target, new if old is None else (old if create_graph else old.detach()) + new)


@offer("backward", function=False)
def _backward(
    x: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Any = None,
) -> None:
    if ops.stop_gradient(x):
        raise RuntimeError("backward: this tensor depends on none that has requires_grad set")
    if gradient is None and (math.prod(ops.shape_of(x)) != 1 or ops.is_complex(x)):
        got = f"{x.dtype.value} and shape {list(x.shape)}"
        raise RuntimeError(f"backward: a tensor of {got} needs a gradient argument")
    if inputs is not None:
        inputs = [inputs] if isinstance(inputs, Tensor) else unwrap(list(inputs))
        if not inputs or any(map(ops.stop_gradient, inputs)):
            raise RuntimeError("backward: inputs must be tensors that have requires_grad set")
    keep = create_graph if retain_graph is None else retain_graph
    try:
        if inputs is None and not create_graph:
            x.backward(gradient, keep)
        else:
            _accumulate(x, gradient, inputs or _receivers(), keep, create_graph)
    except SystemError as error:  # Paddle's error for a graph that was freed.
        raise RuntimeError(*error.args) from None


@offer("register_hook", function=False)
def _register_hook(x: Any, hook: Callable[[Any], Any]) -> Any:
    return x.register_hook(lambda grad: unwrap(hook(wrap(grad))))
