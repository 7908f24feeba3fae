"""Derivatives of a function, which takes tensors and gives a tensor or a tuple of them."""

from collections.abc import Callable, Sequence
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan.torch._lifting import FUNCTIONS
from sampan.torch._tensor import Tensor
from sampan.torch.autograd._passes import grad

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vhp", "vjp"]

Func = Callable[..., Any]
_STRATEGIES = ("reverse-mode", "forward-mode")


def _as_tuple(op: str, name: str, value: Any) -> tuple[Any, ...]:
    items = value if isinstance(value, tuple) else (value,)
    for item in items:
        if not isinstance(item, Tensor):
            kind = type(item).__name__
            raise TypeError(f"{op}: {name} must be a tensor or a tuple of them, got {kind}")
    return items


def variable(x: Any, create_graph: bool) -> Any:
    """A tensor of its own to differentiate by, even if `x` is given twice."""
    return x.clone() if create_graph and x.requires_grad else x.detach().requires_grad_()


def _like(model: Any, tensors: Sequence[Any], create_graph: bool = True) -> Any:
    tensors = tuple(x if create_graph else x.detach() for x in tensors)
    return tensors if isinstance(model, tuple) else tensors[0]


def _vectors(op: str, v: Any, partners: Sequence[Any]) -> tuple[Any, ...]:
    if v is None:
        if len(partners) != 1 or partners[0].numel() != 1:
            raise RuntimeError(f"{op}: v can be left out only where it would be one number")
        return (FUNCTIONS["ones_like"](partners[0]),)
    vectors = _as_tuple(op, "v", v)
    if (got := [x.shape for x in vectors]) != (wanted := [x.shape for x in partners]):
        raise RuntimeError(f"{op}: v must have the shapes {wanted}, got {got}")
    return vectors


def pulled(op: str, ys: Any, xs: Any, vs: Any, create_graph: bool, strict: bool) -> list[Any]:
    """The gradient by each of `xs` of the sum of `ys` times `vs`."""
    live = [(y, v) for y, v in zip(ys, vs, strict=True) if y.requires_grad]
    grads = [None] * len(xs)
    if live:
        roots, seeds = zip(*live, strict=True)
        grads = grad(roots, xs, seeds, True, create_graph, allow_unused=True)
    if strict and (len(live) < len(ys) or any(g is None for g in grads)):
        raise RuntimeError(f"{op}: an output does not depend on an input, which strict forbids")
    return [FUNCTIONS["zeros_like"](x) if g is None else g for g, x in zip(grads, xs, strict=True)]


def pushed(op: str, ys: Any, xs: Any, vs: Any, create_graph: bool, strict: bool) -> list[Any]:
    """The change of each of `ys` as `xs` move along `vs`.

    A gradient is linear in the weights of the outputs, so a second pass by those gives it.
    """
    weights = [FUNCTIONS["zeros_like"](y).requires_grad_() for y in ys]
    grads = pulled(op, ys, xs, weights, True, strict)
    return pulled(op, grads, weights, vs, create_graph, strict)


def _called(op: str, func: Func, inputs: Any, create_graph: bool) -> tuple[Any, Any, Any]:
    """The variables, what `func` gives for them, and the same as a tuple."""
    xs = [variable(x, create_graph) for x in _as_tuple(op, "inputs", inputs)]
    result = func(*xs)
    return xs, result, _as_tuple(op, "the result of func", result)


def _one_number(op: str, result: Any) -> tuple[Any]:
    if not isinstance(result, Tensor) or result.shape.numel() != 1:
        raise RuntimeError(f"{op}: func must return a tensor of one element")
    return (result,)


@GradMode(True)
def vjp(
    func: Func, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False
) -> tuple[Any, Any]:
    """The result of `func`, and `v` times its Jacobian."""
    xs, result, ys = _called("vjp", func, inputs, create_graph)
    product = pulled("vjp", ys, xs, _vectors("vjp", v, ys), create_graph, strict)
    return _like(result, ys, create_graph), _like(inputs, product)


@GradMode(True)
def jvp(
    func: Func, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False
) -> tuple[Any, Any]:
    """The result of `func`, and its Jacobian times `v`."""
    xs, result, ys = _called("jvp", func, inputs, create_graph)
    product = pushed("jvp", ys, xs, _vectors("jvp", v, xs), create_graph, strict)
    return _like(result, ys, create_graph), _like(result, product)


def _with_hessian(op: str, multiplied: Func, doc: str) -> Func:
    @GradMode(True)
    def product(
        func: Func, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False
    ) -> tuple[Any, Any]:
        xs, result, _ = _called(op, func, inputs, create_graph)
        grads = pulled(op, _one_number(op, result), xs, [None], True, strict)
        found = multiplied(op, grads, xs, _vectors(op, v, xs), create_graph, strict)
        return _like(result, [result], create_graph), _like(inputs, found)

    product.__name__, product.__doc__ = op, doc
    return product


vhp = _with_hessian("vhp", pulled, "The number that `func` gives, and `v` times its Hessian.")
hvp = _with_hessian("hvp", pushed, "The number that `func` gives, and its Hessian times `v`.")


def blocks_of(op: str, y: Any, xs: Any, create_graph: bool, strict: bool = False) -> list[Any]:
    """The derivatives of `y` by each of `xs`, in the shape of `y` followed by that of the input."""
    rows = [pulled(op, [each], xs, [None], create_graph, strict) for each in y.reshape(-1)]
    return [
        FUNCTIONS["stack"]([row[i] for row in rows]).reshape(y.shape + x.shape)
        if rows
        else x.new_zeros(y.shape + x.shape)
        for i, x in enumerate(xs)
    ]


def _check_strategy(op: str, strategy: str) -> None:
    if strategy not in _STRATEGIES:
        raise ValueError(f"{op}: the strategy must be one of {_STRATEGIES}, got {strategy!r}")


@GradMode(True)
def jacobian(
    func: Func,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    """Tuples give tuples, as `[output][input]`.

    With any `vectorize` and `strategy`, each element of the outputs takes one backward pass.
    """
    _check_strategy("jacobian", strategy)
    xs, result, ys = _called("jacobian", func, inputs, create_graph)
    rows = [_like(inputs, blocks_of("jacobian", y, xs, create_graph, strict)) for y in ys]
    return _like(result, rows)


@GradMode(True)
def hessian(
    func: Func,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    """The Jacobian of the gradient of the number that `func` gives."""
    _check_strategy("hessian", outer_jacobian_strategy)
    xs, result, _ = _called("hessian", func, inputs, create_graph)
    grads = pulled("hessian", _one_number("hessian", result), xs, [None], True, strict)
    rows = [_like(inputs, blocks_of("hessian", g, xs, create_graph, strict)) for g in grads]
    return _like(inputs, rows)
