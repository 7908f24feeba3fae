"""Ops in which each element of the result comes from one of each operand."""

from op_row import both_ways, rows
from operands import booleans, complexes, floats, integers

SIZE = (1000, 768)
X, POSITIVE = floats(*SIZE), floats(*SIZE, low=1.1, high=5)
UNIT = floats(*SIZE, low=0.01, high=0.99)
INTS, SHIFTS = integers(*SIZE, low=1), integers(*SIZE, high=8)
MASK, COMPLEX, HALF = booleans(*SIZE), complexes(*SIZE), X.to("float16")

ROWS = [
    *rows("neg abs sign square exp expm1 sin cos tan atan sinh cosh tanh asinh sigmoid", X),
    *rows("round ceil floor trunc frac deg2rad rad2deg erf sinc i0 i0e i1 i1e frexp", X),
    *rows("isnan isinf isfinite isposinf isneginf nan_to_num signbit", X),
    *rows("reciprocal rsqrt sqrt log log2 log10 log1p acosh lgamma digamma", POSITIVE),
    *rows("asin acos atanh erfinv logit", UNIT),
    *rows("multigammaln", POSITIVE, 2),
    *rows("polygamma", POSITIVE, 1, torch=lambda op, x, n: op(n, x)),
    *rows("gammainc gammaincc", POSITIVE, POSITIVE),
    *rows("clip", X, -1.0, 1.0),
    *rows("scale:mul", X, 2.5),
    *rows("stanh:tanh", X, torch=lambda op, x: 1.7159 * op(0.67 * x)),
    *rows("pow", X, 2, note="by 2"),
    *rows("pow", X, 3, note="by 3"),
    *rows("pow", POSITIVE, 1.7, note="by 1.7"),
    *rows("pow", POSITIVE, X),
    *rows("add subtract multiply maximum minimum fmax fmin heaviside", X, X),
    *rows("atan2 hypot logaddexp copysign nextafter", X, X),
    *rows("divide floor_divide remainder", X, POSITIVE),
    *rows("add multiply", X, floats(SIZE[1])),
    *rows("ldexp", X, SHIFTS.to("int32")),
    *rows("lerp", X, X, 0.3),
    *rows("add_n:add", [X, X, X], torch=lambda op, xs: op(xs[0], xs[1]).add_(xs[2])),
    *rows("equal:eq not_equal less_than:lt less_equal greater_than:gt greater_equal isclose", X, X),
    *rows("logical_and logical_or logical_xor", MASK, MASK),
    *rows("logical_not", MASK),
    *rows("bitwise_and bitwise_or bitwise_xor gcd lcm", INTS.to("int32"), INTS.to("int32")),
    *rows("bitwise_left_shift bitwise_right_shift", INTS, SHIFTS),
    *rows("bitwise_not", INTS),
    *rows("where", MASK, X, X),
    *rows("masked_fill", X, MASK, 0.0),
    *rows("complex polar:.polar", POSITIVE, X),
    *rows("abs angle conj:conj_physical isreal", COMPLEX),
    *rows("multiply", COMPLEX, COMPLEX),
    *[
        row
        for x in (INTS.to("int32"), INTS)
        for row in rows("add multiply maximum floor_divide remainder equal:eq", x, x)
    ],
    *rows("add maximum", SHIFTS.to("int8"), SHIFTS.to("int8")),
    *rows("add", SHIFTS.to("uint8"), SHIFTS.to("uint8")),
    *rows("add multiply", HALF, HALF, tolerance=2e-3),
    *rows("exp relu gelu", HALF, tolerance=2e-3),
    *rows("cast:Tensor.half", X, "float16", torch=lambda op, x, _: op(x), note="to float16"),
    *rows("cast:Tensor.int", X, "int32", torch=lambda op, x, _: op(x), note="to int32"),
    *[
        row
        for x in (HALF, INTS, SHIFTS.to("uint8"), MASK)
        for row in rows("cast:Tensor.float", x, "float32", torch=lambda op, x, _: op(x))
    ],
    *rows("elu celu selu swish:silu mish softplus log_sigmoid:logsigmoid softsign tanhshrink", X),
    *rows("relu6 leaky_relu hardtanh hardsigmoid hardswish hardshrink softshrink glu", X),
    *both_ways("relu gelu silu", X),
    *rows("gelu", X, approximate=True, torch=lambda op, x: op(x, approximate="tanh")),
    *rows("swiglu:silu", X, X, torch=lambda op, x, y: op(x) * y),
    *rows("thresholded_relu:threshold", X, 1.0, 0.0),
    *rows("prelu", floats(8, 64, 40, 40), floats(64)),
    *rows(
        "maxout:amax",
        floats(8, 64, 40, 40),
        2,
        torch=lambda op, x, n: op(x.unflatten(1, (-1, n)), 2),
    ),
    *rows("label_smooth:mul", UNIT, torch=lambda op, x: op(x, 0.9).add_(0.1 / SIZE[1])),
]
