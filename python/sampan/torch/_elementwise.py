"""Functions of each element, and of each pair of elements, with their operators."""

from collections.abc import Callable
from functools import partial
from typing import Any

import sampan as paddle
from sampan import Tensor
from sampan._functions import formulas
from sampan._generated import ops
from sampan.torch._forms import Body, named_results, offer, offer_all
from sampan.torch._lifting import FUNCTIONS, METHODS, made_by
from sampan.torch._promotion import (
    FLOAT,
    arithmetic,
    as_inexact,
    is_real,
    kind_of,
    promote,
    result_dtype,
    with_number,
)


def of_floats(op: Body) -> Body:
    """`op` of one tensor, in which integers become floats."""
    return lambda input: op(as_inexact(input))


def of_pair(op: Body, inexact: bool = False) -> Body:
    return lambda input, other: arithmetic(op, input, other, inexact=inexact)


def _of_one(op: Body) -> Body:
    return lambda input: op(input)


def _of_promoted(op: Body) -> Body:
    return lambda input, other: op(*promote(input, other))


def _rounding(op: Body) -> Body:
    return lambda input: input.clone() if input.is_integer() else op(input)


def _by_operand(node: str, body: Body) -> Body:
    """PyTorch has one node for a number as `other`, and one for a tensor."""
    return lambda input, other: made_by(
        f"{node}Backward{int(isinstance(other, Tensor))}", body(input, other)
    )


def _sign(input: Tensor) -> Tensor:
    """To PyTorch the sign of NaN is 0."""
    return ops.sign(ops.nan_to_num(input) if input.is_floating_point() else input)


#: Each starts with the name of its op.
_OF_FLOATS = (
    *("reciprocal", "sqrt", "rsqrt", "exp", "expm1", "log", "log2", "log10", "log1p", "sigmoid"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "sinc", "deg2rad", "rad2deg"),
    *(f"a{name}{h} arc{name}{h}" for name in ("sin", "cos", "tan") for h in ("", "h")),
    *("erf", "erfinv", "lgamma", "digamma", "i0"),
)
_OF_ANY = ("abs absolute", "neg negative", "frac", "relu", "logical_not", "bitwise_not")
_TESTS = ("isnan", "isinf", "isfinite", "isposinf", "isneginf", "isreal", "signbit")

for _adapt, _table in (
    (of_floats, _OF_FLOATS),
    (_of_one, _OF_ANY),
    (_rounding, ("floor", "ceil", "trunc fix")),
    (partial(of_pair, inexact=True), ("atan2 arctan2", "hypot", "copysign")),
    (_of_promoted, ("gcd", "lcm", "nextafter")),
    (_of_promoted, ("logical_and", "logical_or", "logical_xor")),
):
    offer_all({names: _adapt(getattr(ops, names.split()[0])) for names in _table}, in_place=True)

offer_all({name: _of_one(getattr(ops, name)) for name in _TESTS})
offer_all(
    {
        **{x: _of_promoted(getattr(ops, x)) for x in ("maximum", "minimum", "fmax", "fmin")},
        "logaddexp": of_pair(ops.logaddexp, inexact=True),
        "logaddexp2": of_pair(formulas.logaddexp2, inexact=True),
        "positive": _of_one(ops.positive),
    }
)
offer_all(
    {
        "exp2": of_floats(formulas.exp2),
        "erfc": of_floats(formulas.erfc),
        "sign": _of_one(_sign),
        "sgn": lambda input: formulas.direction(input) if input.is_complex() else _sign(input),
        "fmod": _by_operand("Fmod", of_pair(formulas.fmod)),
        "heaviside": lambda input, values: ops.heaviside(*promote(input, values)),
        "xlogy": of_pair(formulas.xlogy, inexact=True),
        "igamma": of_pair(ops.gammainc, inexact=True),
        "igammac": of_pair(ops.gammaincc, inexact=True),
        "ldexp": lambda input, other: arithmetic(
            ops.multiply, input, formulas.exp2(as_inexact(other, like=input))
        ),
        "logit": lambda input, eps=None: ops.logit(as_inexact(input), eps),
        "mvlgamma": lambda input, p: ops.multigammaln(as_inexact(input), p),
        "nan_to_num": lambda input, nan=None, posinf=None, neginf=None: ops.nan_to_num(
            input, nan or 0.0, posinf, neginf
        ),
        "round": lambda input, *, decimals=None: made_by(
            f"RoundBackward{int(decimals is not None)}", ops.round(input, decimals or 0)
        ),
        "square": lambda input: _pow(input, 2),
        "clamp_min": lambda input, min: _by_operand("ClampMin", _clamp)(input, min),
        "clamp_max": lambda input, max: made_by(
            f"ClampMaxBackward{int(isinstance(max, Tensor))}", _clamp(input, None, max)
        ),
    },
    in_place=True,
)
offer("polygamma", function=False, in_place=True)(lambda input, n: polygamma(n, input))

for _names, _op, _operator in (
    ("bitwise_and", ops.bitwise_and, "and"),
    ("bitwise_or", ops.bitwise_or, "or"),
    ("bitwise_xor", ops.bitwise_xor, "xor"),
    ("bitwise_left_shift", ops.bitwise_left_shift, "lshift"),
    ("bitwise_right_shift", ops.bitwise_right_shift, "rshift"),
):
    offer(_names, operator=_operator)(_of_promoted(_op))
for _names, _op in (
    ("eq", ops.equal),
    ("ne not_equal", ops.not_equal),
    ("lt less", ops.less_than),
    ("le less_equal", ops.less_equal),
    ("gt greater", ops.greater_than),
    ("ge greater_equal", ops.greater_equal),
):
    offer(_names, in_place=True)(_of_promoted(_op))
    METHODS[f"__{_names[:2]}__"] = METHODS[_names[:2]]

offer("mul multiply", operator="mul")(with_number(ops.multiply))
offer("floor_divide", operator="floordiv")(of_pair(ops.floor_divide))
offer("remainder", operator="mod")(_by_operand("Remainder", of_pair(ops.remainder)))
METHODS.update(__neg__=METHODS["neg"], __abs__=METHODS["abs"], __invert__=METHODS["bitwise_not"])


def _sum(name: str, op: Body) -> Body:
    plain: Callable[..., Tensor] = with_number(op)

    def combine(input: Any, other: Any, *, alpha: float = 1) -> Tensor:
        if alpha == 1:
            return plain(input, other)
        if kind_of(result_dtype(alpha)) > kind_of(result_dtype(input, other)):
            raise RuntimeError(f"{name}: alpha must not be of a higher kind than the rest: {alpha}")
        return arithmetic(lambda x, y: op(x, y * alpha), input, other)

    return combine


_add = offer("add", operator="add")(_sum("add", ops.add))
_sub = offer("sub subtract", operator="sub")(_sum("sub", ops.subtract))
offer("rsub", method=False)(lambda input, other, *, alpha=1: _sub(other, input, alpha=alpha))


_quotient: Callable[..., Tensor] = with_number(ops.divide, inexact=True)


@offer("div divide true_divide", operator="truediv")
def _div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is None:
        return _quotient(input, other)
    rounded = arithmetic(partial(ops.divide, rounding_mode=rounding_mode), input, other)
    return made_by("DivBackward2", rounded)


@offer("pow", operator="pow")
def _pow(input: Any, exponent: Any) -> Tensor:
    if is_real(exponent) and isinstance(input, Tensor) and input.is_floating_point():
        return made_by("PowBackward0", ops.pow(input, exponent))
    x, y = promote(input, exponent)
    if not isinstance(exponent, Tensor):
        if x.is_integer() and isinstance(exponent, int) and exponent < 0:
            raise RuntimeError(f"pow: integers have no negative powers, got {exponent}")
        is_kept = isinstance(input, Tensor) and x.dtype == input.dtype
        return made_by("PowBackward0", x ** (exponent if is_kept else y))
    return made_by(f"PowBackward{1 if isinstance(input, Tensor) else 2}", x**y)


@offer("float_power", in_place=True)
def _float_power(input: Any, exponent: Any) -> Any:
    dtype = ops.common_dtype(result_dtype(input, exponent), "float64")
    return _pow(*(x.astype(dtype) if isinstance(x, Tensor) else x for x in (input, exponent)))


@offer("addcmul", in_place=True)
def _addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Any = 1) -> Tensor:
    factor = value if kind_of(result_dtype(input, tensor1, tensor2)) >= FLOAT else int(value)
    return arithmetic(lambda x, y, z: x + y * factor * z, input, tensor1, tensor2)


@offer("addcdiv", in_place=True)
def _addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Any = 1) -> Tensor:
    if kind_of(result_dtype(tensor1, tensor2)) < FLOAT:
        raise RuntimeError("addcdiv: tensor1 and tensor2 must not both hold integers")
    return arithmetic(lambda x, y, z: x + y * value / z, input, tensor1, tensor2)


@offer("lerp", in_place=True)
def _lerp(input: Tensor, end: Tensor, weight: Any) -> Tensor:
    node = f"LerpBackward{int(isinstance(weight, Tensor))}"
    return made_by(node, arithmetic(ops.lerp, input, end, weight))


@offer("frexp")
def _frexp(input: Tensor) -> Any:
    mantissa, exponent = ops.frexp(input)
    return named_results("frexp", (mantissa, exponent.astype("int32")), "mantissa exponent")


@offer("polygamma", method=False)
def polygamma(n: int, input: Tensor) -> Tensor:
    return ops.polygamma(as_inexact(input), n)


@offer("clamp clip", in_place=True)
def _clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    bounds = [bound for bound in (min, max) if bound is not None]
    if not bounds:
        raise RuntimeError("clamp: give min, max or both")
    x = promote(input, *bounds)[0]
    if any(isinstance(bound, Tensor) for bound in bounds):
        for op, bound in ((ops.maximum, min), (ops.minimum, max)):
            x = x if bound is None else op(x, promote(x, bound)[1])
        return made_by("ClampBackward0", x)
    clamped = paddle.clip(x, min, max)
    if not clamped.stop_gradient:
        # In PyTorch, an element that lies on a bound gets no gradient.
        for bound in bounds:
            clamped = paddle.where(x == bound, clamped.detach(), clamped)
    return made_by("ClampBackward1", clamped)


FUNCTIONS.update({name: METHODS[name] for name in ("clamp_", "clip_", "clamp_min_", "clamp_max_")})
