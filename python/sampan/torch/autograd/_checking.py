"""Compares gradients with finite differences."""

import warnings
from collections.abc import Callable
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan.torch._lifting import FUNCTIONS
from sampan.torch._tensor import Tensor
from sampan.torch.autograd._passes import grad
from sampan.torch.autograd.functional import blocks_of


class GradcheckError(RuntimeError):
    """A gradient is not what finite differences give."""


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (tuple, list)) else (value,)


def _tracked(values: Any) -> list[Any]:
    return [x for x in _as_tuple(values) if isinstance(x, Tensor) and x.requires_grad]


def _differences(outputs: Callable[[], list[Any]], x: Any, eps: float) -> list[Any]:
    """The Jacobian of each output by `x`, which is changed in place as `func` may also hold it."""
    data, columns = x.detach(), []
    original = data.clone()

    def moved(position: int, step: float) -> list[Any]:
        flat = original.flatten().clone()
        flat[position] += step
        data.copy_(flat.reshape(x.shape))
        return [y.detach().clone() for y in outputs()]

    try:
        for position in range(x.numel()):
            pairs = zip(moved(position, eps), moved(position, -eps), strict=True)
            columns.append([(above - below) / (2 * eps) for above, below in pairs])
    finally:
        data.copy_(original)
    return [FUNCTIONS["stack"](each, -1) for each in zip(*columns, strict=True)]


@GradMode(True)
def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Whether the gradients by the inputs that require them agree with central differences."""
    args = _as_tuple(inputs)
    if not (xs := _tracked(args)):
        raise ValueError("gradcheck: no input requires grad")

    def outputs() -> list[Any]:
        ys = _as_tuple(func(*args))
        if any(x.is_complex() for x in (*xs, *ys)):
            raise NotImplementedError("gradcheck: inputs and outputs must be real")
        return [y for y in ys if y.is_floating_point()]

    if any(x.dtype != "float64" for x in xs):
        warnings.warn(
            "gradcheck: differences of inputs that are not float64 are poor", stacklevel=3
        )
    ys = outputs()
    # Beside outputs that have a gradient, one that has none is meant to be constant.
    is_checked = [y.requires_grad or not _tracked(ys) for y in ys]
    exact = [blocks_of("gradcheck", y, xs, create_graph=False) for y in ys]
    for i, x in enumerate(xs):
        for j, estimate in enumerate(_differences(outputs, x, eps)):
            found = exact[j][i].reshape(estimate.shape).to(estimate.dtype)
            if is_checked[j] and not FUNCTIONS["allclose"](found, estimate, rtol, atol):
                if not raise_exception:
                    return False
                raise GradcheckError(
                    f"gradcheck: the Jacobian of output {j} by input {i} is\n{found}\n"
                    f"and finite differences give\n{estimate}"
                )
    return True


@GradMode(True)
def gradgradcheck(
    func: Callable[..., Any], inputs: Any, grad_outputs: Any = None, **options: Any
) -> bool:
    """`gradcheck` of the gradient, as a function of the inputs and of `grad_outputs`."""
    args = _as_tuple(inputs)
    if grad_outputs is None:
        ys = _tracked(func(*args))
        grad_outputs = [FUNCTIONS["empty_like"](y).uniform_(-1, 1).requires_grad_() for y in ys]

    def gradients(*given: Any) -> tuple[Any, ...]:
        own, seeds = given[: len(args)], given[len(args) :]
        found = grad(_tracked(func(*own)), _tracked(own), seeds, True, True, allow_unused=True)
        return tuple(g for g in found if g is not None)

    return gradcheck(gradients, (*args, *_as_tuple(grad_outputs)), **options)
