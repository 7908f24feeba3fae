"""Arithmetic, comparisons and products, with their in-place forms and operators."""

from collections.abc import Callable
from functools import partial
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan.torch._lifting import METHODS, define, lift, made_by, node_name
from sampan.torch._promotion import arithmetic, check_fits, kind_of, promote, result_dtype

Body = Callable[..., Tensor]

_UNARY = (
    *("abs", "neg", "sign", "floor", "ceil", "trunc", "frac", "reciprocal", "sqrt", "rsqrt"),
    *("exp", "expm1", "log", "log2", "log10", "log1p", "erf", "sigmoid", "sin", "cos", "tan"),
    *("asin", "acos", "atan", "sinh", "cosh", "tanh", "isnan", "isinf", "isfinite"),
    *("logical_not", "bitwise_not"),
)
#: PyTorch's name, Paddle's, and that of Python's operator.
_BINARY = (
    ("bitwise_and", "bitwise_and", "and"),
    ("bitwise_or", "bitwise_or", "or"),
    ("bitwise_xor", "bitwise_xor", "xor"),
    ("eq", "equal", "eq"),
    ("ne", "not_equal", "ne"),
    ("lt", "less_than", "lt"),
    ("le", "less_equal", "le"),
    ("gt", "greater_than", "gt"),
    ("ge", "greater_equal", "ge"),
    *((name, name, None) for name in ("maximum", "minimum", "atan2")),
    *((f"logical_{name}", f"logical_{name}", None) for name in ("and", "or", "xor")),
)


def _in_place(name: str, body: Body) -> Body:
    def changing(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        # The gradient may need the elements that are about to be replaced.
        old = input.clone() if paddle.is_grad_enabled() else input
        result = body(old, *(old if x is input else x for x in args), **kwargs)
        if result.shape != input.shape or kind_of(result.dtype) > kind_of(input.dtype):
            raise RuntimeError(
                f"{name}_: a result of {result.dtype.value} and shape {list(result.shape)} does "
                f"not fit a tensor of {input.dtype.value} and shape {list(input.shape)}"
            )
        input[...] = result
        return made_by(vars(result).get("_node") or node_name(name), input)

    return changing


def _elementwise(*names: str, operator: str | None = None) -> Callable[[Body], Body]:
    """Defines a function, a method and an in-place method, and the three forms of an operator."""

    def register(body: Body) -> Body:
        define(*names)(body)
        changing = lift(_in_place(names[0], body))
        METHODS.update({f"{name}_": changing for name in names})
        if operator:
            reflected = {"sub": "RsubBackward1", "div": "MulBackward0"}.get(names[0])
            METHODS[f"__{operator}__"] = METHODS[names[0]]
            METHODS[f"__i{operator}__"] = changing
            METHODS[f"__r{operator}__"] = lift(
                lambda input, other: body(other, input), reflected or node_name(names[0])
            )
        return body

    return register


def _unary(name: str) -> Body:
    return lambda input: getattr(paddle, name)(input)


def _binary(name: str) -> Body:
    return lambda input, other: getattr(paddle, name)(*promote(input, other))


for _name in _UNARY:
    _elementwise(_name)(_unary(_name))
for _name, _paddle_name, _operator in _BINARY:
    _elementwise(_name, operator=_operator)(_binary(_paddle_name))
METHODS.update(__neg__=METHODS["neg"], __abs__=METHODS["abs"], __invert__=METHODS["bitwise_not"])


def _check_alpha(name: str, input: Any, other: Any, alpha: Any) -> None:
    if alpha != 1 and kind_of(result_dtype(alpha)) > kind_of(result_dtype(input, other)):
        raise RuntimeError(f"{name}: alpha must not be of a higher kind than the tensors: {alpha}")


@_elementwise("add", operator="add")
def _add(input: Any, other: Any, *, alpha: float = 1) -> Tensor:
    _check_alpha("add", input, other, alpha)
    return arithmetic(lambda x, y: x + (y if alpha == 1 else y * alpha), input, other)


@_elementwise("sub", "subtract", operator="sub")
def _sub(input: Any, other: Any, *, alpha: float = 1) -> Tensor:
    _check_alpha("sub", input, other, alpha)
    return arithmetic(lambda x, y: x - (y if alpha == 1 else y * alpha), input, other)


@_elementwise("mul", "multiply", operator="mul")
def _mul(input: Any, other: Any) -> Tensor:
    return arithmetic(paddle.multiply, input, other)


@_elementwise("floor_divide", operator="floordiv")
def _floor_divide(input: Any, other: Any) -> Tensor:
    return arithmetic(paddle.floor_divide, input, other)


@_elementwise("remainder", operator="mod")
def _remainder(input: Any, other: Any) -> Tensor:
    return arithmetic(paddle.remainder, input, other)


@_elementwise("div", "divide", "true_divide", operator="truediv")
def _div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    divide = partial(paddle.divide, rounding_mode=rounding_mode)
    return arithmetic(divide, input, other, inexact=rounding_mode is None)


@_elementwise("pow", operator="pow")
def _pow(input: Any, exponent: Any) -> Tensor:
    x, y = promote(input, exponent)
    if not isinstance(exponent, Tensor):
        if x.is_integer() and isinstance(exponent, int) and exponent < 0:
            raise RuntimeError(f"pow: integers have no negative powers, got {exponent}")
        return made_by("PowBackward0", x ** (exponent if x.dtype == input.dtype else y))
    return made_by(f"PowBackward{1 if isinstance(input, Tensor) else 2}", x**y)


@_elementwise("square")
def _square(input: Tensor) -> Tensor:
    return _pow(input, 2)


@_elementwise("round")
def _round(input: Tensor, *, decimals: int = 0) -> Tensor:
    return paddle.round(input, decimals)


@_elementwise("relu")
def _relu(input: Tensor) -> Tensor:
    return paddle.nn.functional.relu(input)


@_elementwise("clamp", "clip")
def _clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    if min is None and max is None:
        raise RuntimeError("clamp: give min, max or both")
    x = promote(input, *(bound for bound in (min, max) if bound is not None))[0]
    clamped = paddle.clip(x, min, max)
    if not clamped.stop_gradient:
        # In PyTorch, an element that lies on a bound gets no gradient.
        for bound in (bound for bound in (min, max) if bound is not None):
            clamped = paddle.where(x == bound, clamped.detach(), clamped)
    return made_by("ClampBackward1", clamped)


@define(method=False)
def _where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return condition.nonzero().unbind(1)
    return paddle.where(condition, *promote(input, other))


@define()
def _masked_fill(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    if mask.dtype is not paddle.bool:
        raise RuntimeError(f"masked_fill: the mask must be of bool, got {mask.dtype.value}")
    check_fits("masked_fill", input.dtype, value)
    return paddle.masked_fill(input, mask, value)


@define()
def _equal(input: Tensor, other: Tensor) -> bool:
    return input.shape == other.shape and bool(paddle.equal(*promote(input, other)).all())


@define()
def _allclose(input: Tensor, other: Tensor, *tolerances: Any, **options: Any) -> bool:
    return bool(paddle.allclose(input, other, *tolerances, **options))


def _product(name: str, ndim: tuple[int, int] | None) -> Body:
    nodes = {(1, 1): "Dot", (2, 1): "Mv", (2, 2): "Mm"}

    def product(input: Tensor, other: Tensor) -> Tensor:
        found = (input.ndim, other.ndim)
        if ndim not in (None, found):
            raise RuntimeError(f"{name}: the tensors must have {ndim} dimensions, got {found}")
        if input.dtype != other.dtype:
            got = f"{input.dtype.value} and {other.dtype.value}"
            raise RuntimeError(f"{name}: the tensors must have one dtype, got {got}")
        node = node_name(name) if ndim else f"{nodes.get(found, 'UnsafeView')}Backward0"
        return made_by(node, input @ other)

    return product


for _name, _ndim in (("dot", (1, 1)), ("mv", (2, 1)), ("mm", (2, 2)), ("bmm", (3, 3))):
    define(_name)(_product(_name, _ndim))
define("matmul")(_product("matmul", None))
METHODS["__matmul__"] = METHODS["matmul"]
