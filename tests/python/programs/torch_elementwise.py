"""Functions of each element: values, dtypes, gradients and nodes."""

import torch


def show(*expressions):
    for expression in expressions:
        print(f"{expression}: {eval(expression)}")


def refuse(*statements):
    for statement in statements:
        try:
            exec(statement)
        except (RuntimeError, IndexError, TypeError, ValueError):
            print(f"{statement}: refused")
        else:
            print(f"{statement}: accepted")


def trial(function, *points):
    leaves = [torch.tensor(p, dtype=torch.float64, requires_grad=True) for p in points]
    result = function(*leaves)
    grads = torch.autograd.grad(result.sum(), leaves)
    numbers = [[float(f"{x:.9g}") for x in t.tolist()] for t in (result, *grads)]
    return *numbers, result.grad_fn.name()


for name in (
    *("arccos", "arcsin", "arctan", "asinh", "atanh", "deg2rad", "rad2deg", "digamma", "erfc"),
    *("erfinv", "exp2", "fix", "i0", "lgamma", "logit", "negative", "sign", "sinc", "square"),
):
    print(name, *trial(getattr(torch, name), [0.25, 0.75]))
for name in ("erfc", "erfcx", "log_ndtr", "i0e", "i1", "i1e", "expit"):
    print(name, *trial(getattr(torch.special, name), [-4.0, 0.5, 6.0, 26.0]))
print(*trial(torch.special.ndtr, [-3.0, 0.0, 2.0]), *trial(torch.special.entr, [0.25, 2.0]))
print(*trial(torch.special.ndtri, [1e-200, 1e-5, 0.3, 0.999]))
for name in ("atan2", "copysign", "fmax", "fmod", "hypot", "ldexp", "logaddexp2", "remainder"):
    print(name, *trial(getattr(torch, name), [-5.5, 0.0, 7.0], [2.0, 3.0, -4.0]))
print(*trial(torch.xlogy, [0.0, 2.0], [3.0, 3.0]), *trial(torch.special.xlog1py, [2.0], [0.5]))
for function in (torch.addcmul, torch.addcdiv, torch.lerp, torch.clamp):
    print(*trial(function, [1.0, -2.0, 9.0], [0.5, 1.5, 2.0], [2.0, 4.0, 4.0]))

x, n = torch.tensor([-1.5, 0.0, 2.25]), torch.tensor([-7, 0, 6])
odd = torch.tensor([torch.nan, -torch.inf, torch.inf, -0.0])
z = torch.tensor([3 + 4j, -1j])
show(
    *("n.sin()", "n.floor()", "n.fmod(4)", "n % 4", "n << 2", "n >> 1", "n.gcd(n + 3)"),
    *("n.float_power(2)", "2**n.abs()", "n.addcmul(n, n, value=2)", "n.clamp_min(0.5)"),
    *("x.lerp(n.float(), 0.25)", "x.round(decimals=1)", "x.frexp()", "x.heaviside(x + 3)"),
    *("x.greater(n)", "x.less_equal(0)", "x.where(n > 0, 9)", "torch.rsub(x, 1, alpha=2)"),
    *("odd.nan_to_num(1, 2, 3)", "odd.sign()[:3]", "odd.signbit()[1:]", "odd.isneginf()"),
    *("odd.isclose(odd, equal_nan=True)", "x.isclose(torch.tensor(2.2), atol=0.1)"),
    *("torch.isin(n, torch.tensor([6, 1]))", "torch.xlogy(0, x.abs())", "torch.polygamma(1, x[2])"),
    *("z.real", "z.imag", "z.conj().resolve_conj()", "z.angle()", "z.sgn()", "x.real is x"),
    *("torch.view_as_real(z)", "torch.polar(x[2:], x[2:])", "torch.complex(x, x)"),
    *("torch.result_type(n, 1.5)", "torch.promote_types(torch.uint8, torch.int8)"),
    *("torch.can_cast(torch.float32, torch.int64)", "torch.finfo()", "torch.iinfo(torch.int32)"),
    *("torch.finfo(torch.half).eps", "torch.iinfo(torch.long).max", "torch.cfloat.itemsize"),
)

# In place, each gives its tensor back, and a view writes through.
show("x.clamp_(min=-1) is x", "x.masked_fill_(n == 0, 5)", "x[1:].addcdiv_(x[:1], n[2:], value=2)")
show("torch.relu_(x)", "x.gt_(1)", "n.fmod_(4)")
z.real[0], z.imag = 7, 2
print(z)
w = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
y = (w * 2).exp_().clone().masked_fill_(w > 2, 0).mul_(w)
y.sum().backward()
print(y, w.grad)
refuse(
    *(
        "w.clamp_(0)",
        "n.sqrt_()",
        "n.addcdiv(n, n)",
        "x.imag",
        "x.isclose(n)",
        "x.add_(x[:, None])",
    ),
    *("x.masked_fill(n > 0, 1j)", "x.masked_fill(n > 0, x)", "x.where(n, x)", "x.sin(2)"),
    *("torch.finfo(torch.int32)", "torch.iinfo(torch.bool)", "torch.complex(x, x.double())"),
)
