"""Gradients of one's own, derivatives of functions, and their transforms."""

import torch
from torch import autograd, func, nn
from torch.autograd import Function, functional
from torch.autograd.function import once_differentiable


def leaf(*values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


def plain(value):
    if isinstance(value, torch.Tensor):
        return value.detach(), value.requires_grad
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [*map(plain, value)] if isinstance(value, (tuple, list)) else value


def show(*values):
    print(*map(plain, values))


def fails(call):
    try:
        call()
    except Exception as error:
        print(
            "fails with",
            next(k for k in type(error).__mro__ if k.__module__ == "builtins").__name__,
        )


x, w = leaf(1, 2), leaf(3, 4)
show(autograd.grad((x * w).sum(), [x, w]), autograd.grad(x * x, x, torch.tensor([1.0, 0.5])))
(slope,) = autograd.grad((x**3).sum(), x, create_graph=True)
show(slope, autograd.grad(slope.sum(), x), autograd.grad(x.sum(), x, create_graph=True))
show(
    autograd.grad(x.sum(), (x, w), allow_unused=True),
    autograd.grad(x.sum(), w, materialize_grads=True),
)
show(autograd.grad(x * w, x, torch.eye(2), is_grads_batched=True))
autograd.backward([(x * w).sum(), x * 2], [None, torch.ones(2)])
autograd.backward((x * w).sum(), inputs=[w])
show(x.grad, w.grad, autograd.Variable(x), isinstance(x, autograd.Variable))
y = (x * x).sum()
autograd.grad(y, x)
fails(lambda: autograd.grad(y, x))
fails(lambda: autograd.grad(x * 2, x))
fails(lambda: autograd.grad(x.sum(), w))
fails(lambda: autograd.grad(x.sum(), x.detach()))
fails(lambda: autograd.grad(x.detach().sum(), x))
fails(lambda: autograd.grad(x * 2, x, torch.ones(3)))


class Power(Function):
    @staticmethod
    def forward(ctx, x, n, shift=None):
        ctx.save_for_backward(x, None)
        ctx.n = n
        return x**n if shift is None else x**n + shift

    @staticmethod
    def backward(ctx, g):
        x, _ = ctx.saved_tensors
        return g * ctx.n * x ** (ctx.n - 1), None, g if len(ctx.needs_input_grad) > 2 else None


class Exp(Function):
    @staticmethod
    def forward(x, label="exp"):
        return x.exp(), x.argmax(), x * 2, label

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(output[0])
        ctx.mark_non_differentiable(output[2])

    @staticmethod
    def backward(ctx, g, *others):
        return g * ctx.saved_tensors[0], None


class Reverse(Function):
    @staticmethod
    def forward(ctx, x):
        return x

    @staticmethod
    @once_differentiable
    def backward(ctx, g):
        return -g


class Double(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        return x.mul_(2)

    @staticmethod
    def backward(ctx, g):
        return g * 2


class Pair(Function):
    @staticmethod
    def forward(ctx, x, y, filled):
        print(ctx.needs_input_grad, torch.is_grad_enabled())
        ctx.set_materialize_grads(filled)
        return x + y, x - y

    @staticmethod
    def backward(ctx, g, h):
        print(g, h)
        return (g, g, None) if h is None else g


shift = leaf(5)
print(Power.apply(x, 3), Power.apply(x.detach(), 2), Exp.apply(x))
show(autograd.grad(Power.apply(x, 3, shift).sum(), (x, shift)))
show(functional.hessian(lambda x: Power.apply(x, 3).sum() + Exp.apply(x)[0].sum(), x))
print(Reverse.apply(x), autograd.grad(Reverse.apply(x).sum(), x))
fails(
    lambda: autograd.grad(Reverse.apply(x).square().sum(), x, create_graph=True)[0].sum().backward()
)
y = x * w
show(Double.apply(y) is y, y, autograd.grad(y.sum(), x))
show(autograd.grad(Pair.apply(x, w.detach(), False)[0].sum(), x))
fails(lambda: Pair.apply(x, w, True)[0].sum().backward())
fails(lambda: Power()(x, 2))
y = x * 1
z = Power.apply(y, 2)
y.add_(1)
fails(lambda: z.sum().backward())

print(autograd.gradcheck(Power.apply, (x, 3)), autograd.gradgradcheck(Power.apply, (x, 3)))
print(autograd.gradcheck(torch.mul, (x, w), eps=1e-6, atol=1e-4))
print(autograd.gradcheck(Reverse.apply, x, raise_exception=False), x.tolist())
fails(lambda: autograd.gradcheck(Reverse.apply, x))
fails(lambda: autograd.gradcheck(torch.exp, x.detach()))

with autograd.graph.saved_tensors_hooks(lambda x: x.tolist(), lambda x: torch.tensor(x).double()):
    y = x * x
show(autograd.grad(y.sum(), x))


def two(a, b):
    return a * b.sum(), a.sin().sum()


def one(a, b):
    return (a**2 * b).sum()


a, b = torch.tensor([1.0, 2.0]), torch.tensor([3.0, 4.0])
show(functional.jacobian(torch.exp, a), functional.jacobian(two, (a, b)))
show(functional.jacobian(torch.exp, x, create_graph=True), functional.hessian(one, (a, b)))
show(functional.vjp(two, (a, b), (b, a[0])), functional.jvp(two, (a, b), (b, a)))
show(functional.vhp(one, (a, b), (b, a)), functional.hvp(one, (a, b), (b, a)))
fails(lambda: functional.jacobian(two, (a, b), strict=True))
fails(lambda: functional.hessian(torch.exp, a))
fails(lambda: functional.vjp(torch.exp, a))

show(func.grad(one)(a, b), func.grad(one, (0, 1))(a, b), func.grad(func.grad(torch.sin))(a[0]))
show(func.grad(lambda a: (a.prod(), a + 1), has_aux=True)(a), func.grad_and_value(one, 1)(a, b))
show(func.jacrev(two)(a, b), func.jacfwd(two, 1)(a, b), func.hessian(one)(a, b))
value, product = func.vjp(torch.mul, a, b)
show(value, product(a), func.jvp(torch.mul, (a, b), (b, b)))
show(autograd.grad(func.grad(lambda a: (a * a * w).sum())(a.double()).sum(), w))
show(func.vmap(torch.mul, (1, None), 1)(torch.eye(2), b), func.vmap(two)(a, b))
fails(lambda: func.vmap(lambda a: a + torch.rand(()))(a))
fails(lambda: func.grad(torch.exp)(a))

torch.manual_seed(0)
net = nn.Linear(2, 1)
weights = {name: p.detach() for name, p in net.named_parameters()}
each = func.grad(lambda weights, row: func.functional_call(net, weights, row).square().sum())
show(func.vmap(each, (None, 0))(weights, torch.stack([a, b])), type(net.weight).__name__)

x, w = leaf(1, 2), leaf(3, 4)
autograd.backward([(x**3).sum(), (x * w).sum()], create_graph=True)
show(x.grad, w.grad, autograd.grad(x.grad.sum(), x))
