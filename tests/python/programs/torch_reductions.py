"""Reductions, sorting, statistics and products."""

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


x = torch.tensor([[3.0, -1.0, 2.0, 0.5], [0.0, 4.0, -2.0, 1.0]])
holes = torch.tensor([[1.0, torch.nan, 5.0], [torch.nan, 2.0, 3.0]])
n, v = torch.tensor([[2, 1, 2], [0, 0, 2]]), torch.tensor([1.0, 2.0, 4.0])
show(
    *("x.aminmax(dim=1)", "x.cummax(1)", "x.kthvalue(2)", "n.mode().values", "x.msort()"),
    *("x.count_nonzero()", "x.logcumsumexp(1)", "torch.var_mean(x, 1)", "x.norm('nuc')"),
    *("torch.std_mean(x, correction=0)", "x.renorm(1, 0, 1)", "x.max(other=x.flip(0))"),
    *("n.byte().any(1)", "n.all(())", "n.softmax(0, torch.float64)", "x[0, 0].max(0)"),
    *("holes.nansum(0)", "holes.nanmean()", "holes.nanmedian(1)", "holes.nanquantile(0.5, 1)"),
    *("x.quantile(v / 4, 1)", "x.quantile(v[:1] / 3, interpolation='lower')", "x.topk(2).indices"),
    *("n.unique(return_inverse=True, return_counts=True)", "n.unique(dim=1)"),
    *("n.unique_consecutive(return_counts=True)", "torch.searchsorted(v, n, right=True)"),
    *("torch.bucketize(3, v)", "n[0].bincount(minlength=4)", "n[0].bincount(v)", "x.histc(3)"),
    *("(x.double() / 7).histogram(3)", "torch.histogramdd(x.T, [2, 1], density=True).hist"),
    *("x.cov()", "x.corrcoef()", "n.diff(prepend=v[:2, None])", "torch.trapezoid(n, v)"),
    *("torch.cumulative_trapezoid(v, dx=2)", "torch.gradient(x)"),
    *("torch.gradient(v**3, spacing=[v], edge_order=2)", "v.outer(n[0])", "v.inner(n.float())"),
    *("torch.addmm(v[:2], x, x.T, beta=2, alpha=0.5)", "torch.addmv(v[:2] / 0, x, x[0], beta=0)"),
    *("torch.baddbmm(v[0], x[None], x.T[None])", "torch.addbmm(v[0], x[None], x.T[None])"),
    *("n.addr(n[:, 0], n[0])", "n.int() @ n.int().T", "n[0].kron(v)", "v.cross(v.flip(0))"),
    *("torch.cdist(x, x + 1)", "torch.cdist(x, x + 1, p=1)", "torch.pdist(x)", "x.dist(x * 2, 1)"),
    *("torch.einsum('ij,kj->ik', x, x)", "torch.einsum('ij,ij', [n, n])", "n.trace()"),
    *("torch.einsum('...j->j', x)", "torch.einsum(x, [0, 1], [1, 0])", "(v * 1j).vdot(v * 1j)"),
    *("torch.tensordot(x, x, ([0], [0]))[0]", "torch.tensordot(x, x)", "torch.vander(n[0])"),
)

for function in (
    lambda w: w.cummin(1).values,
    lambda w: w.median(1).values,
    lambda w: w.sort(stable=True).values[:, 0],
    lambda w: torch.addmm(w[:, :2], w, w.T, alpha=2),
    lambda w: torch.einsum("ij,ik->jk", w, w),
    lambda w: torch.cdist(w, x + 1),
    lambda w: w[0] @ w.T,
):
    w = x.clone().requires_grad_()
    result = function(w)
    result.sum().backward()
    print(result.grad_fn.name(), w.grad)

refuse(
    *(
        "n.nanmean()",
        "n.histc()",
        "x.quantile(2)",
        "x.kthvalue(9)",
        "x.var(unbiased=1, correction=1)",
    ),
    *(
        "v.bincount()",
        "x.histogram(0)",
        "torch.gradient(v, edge_order=3)",
        "x.outer(v)",
        "v.trace()",
    ),
    *("torch.addmm(x, x, x.T)", "x[None].bmm(x.T.expand(2, 4, 2))", "x.cross(x)", "n @ v"),
    *("torch.einsum('ij,jk', x, x)", "torch.searchsorted(v, v, right=True, side='left')"),
)
