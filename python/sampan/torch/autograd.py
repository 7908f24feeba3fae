"""Gradients without `backward`."""

from typing import Any

import sampan as paddle
from sampan.torch._lifting import lift


@lift
def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    allow_unused: bool = False,
) -> tuple[paddle.Tensor | None, ...]:
    """The gradient of `outputs` with respect to each of `inputs`."""
    roots = [outputs] if isinstance(outputs, paddle.Tensor) else outputs
    if grad_outputs is None and any(root.size != 1 for root in roots):
        raise RuntimeError("grad: an output with several elements needs grad_outputs")
    grads = paddle.grad(
        outputs, inputs, grad_outputs, retain_graph, create_graph, allow_unused=allow_unused
    )
    return tuple(g.detach() if g is not None and g.is_leaf else g for g in grads)


def Variable(data: Any, requires_grad: bool = False) -> Any:
    """How lessons from before PyTorch 0.4 ask for a gradient."""
    return data.detach().requires_grad_(requires_grad)
