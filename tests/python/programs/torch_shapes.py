"""Views, joins, splits, gathers and scatters."""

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


def shapes(*expressions):
    for expression in expressions:
        found = eval(expression)
        print(expression, [list(x.shape) for x in (found if type(found) is tuple else [found])])


x, v = torch.arange(6).reshape(2, 3), torch.tensor([4, 5, 6])
cube, index = torch.zeros(2, 3, 4), torch.tensor([[2, 0], [1, 1]])
shapes(
    *("cube.movedim(0, -1)", "cube.moveaxis((0, 1), (2, 0))", "cube.unflatten(2, (2, -1))"),
    *("cube.unfold(2, 2, 1)", "cube.narrow(-1, 1, 2)", "cube.select(1, -1)", "cube.ravel()"),
    *("cube[None, :1].squeeze(0, 1)", "cube.view(size=(4, 6))", "cube.view(torch.float64)"),
    *("cube.tile(2)", "cube.repeat(1, 0, 2)", "cube.split([1, 3], -1)", "cube.chunk(2, 1)"),
    *("cube.tensor_split(3, 2)", "cube.tensor_split([2, 1, 9], 1)", "cube.dsplit(2)"),
    *("torch.atleast_2d(v, v[0])", "torch.broadcast_tensors(v, x)", "torch.dstack([v, v])"),
    *("torch.cat([torch.tensor([]), cube])", "v[0].nonzero()", "cube.sum_to_size(3, 1)"),
    *("cube.clone().unsqueeze_(1)", "cube[:1].clone().squeeze_()", "cube.clone().transpose_(0, 2)"),
    *("cube.as_strided((2, 2), (1, 4), 3)", "cube.swapdims(0, 1)", "cube.diagonal(1, 1, 2)"),
)
show(
    *("torch.hstack([v, v.float()])", "torch.vstack([v, x])", "torch.column_stack([v, v])"),
    *("torch.stack([v[0], torch.tensor(0.5)])", "torch.block_diag(x, v)", "x.flip(0, 1)"),
    *("torch.meshgrid(v, v[:2], indexing='xy')", "torch.cartesian_prod(v[:2], v[:2])"),
    *("x.roll(1)", "x.roll((1, -1), (0, 1))", "x.rot90()", "x.fliplr()", "torch.combinations(v)"),
    *("x.repeat_interleave(2)", "x.repeat_interleave(torch.tensor([1, 2]), dim=0)", "reversed(v)"),
    *("torch.repeat_interleave(index[0])", "torch.broadcast_shapes((2, 1), (3,))", "v.diag(1)[0]"),
    *("x.gather(1, index)", "x.take(index)", "x.take_along_dim(index[:1], 1)", "x.argwhere()[0]"),
    *(
        "x.scatter(1, index[:, :1], 9)",
        "x.scatter_add(1, index, x)",
        "v.index_fill(0, v[0] - 5, 0)",
    ),
    *("x.scatter(1, index, 2, reduce='multiply')", "x.index_add(1, index[1], index, alpha=2)"),
    *("x.scatter_reduce(1, index, x, 'amin', include_self=False)", "x.masked_scatter(x > 3, v)"),
    *("x.index_copy(0, index[1, :1], v[None])", "v.index_put((index[1],), v[:2], True)"),
    *("x.index_reduce(1, index[1], index, 'prod')", "x.put(index[0], v[:2])"),
    *("x.select_scatter(v, 0, 1)", "v.slice_scatter(v[:2] * 0, step=2)", "x.clone().triu_(1)"),
    *("x.diagonal_scatter(v[:2], 1)", "x.clone().fill_diagonal_(7)", "x.clone().resize_(2, 2)"),
    *("torch.unravel_index(v, (3, 3))", "torch.nonzero_static(x, size=2)", "x.diag_embed()[1]"),
)

# Parts are views.
x.tensor_split(2, 1)[1].zero_()
x.narrow(0, 1, 1).scatter_(1, index[:1], -1)
print(x)

for function in (
    lambda w: w.repeat_interleave(torch.tensor([1, 2]), 0),
    lambda w: w.scatter_add(1, index, w[:, :2] ** 2),
    lambda w: w.index_copy(1, index[0], w[:, :2] * 3),
    lambda w: w.unfold(1, 2, 1),
    lambda w: w.roll(1, 1).tile(2),
    lambda w: (w * w).unsqueeze_(0),
    lambda w: w.select_scatter(w[0] ** 2, 0, 1),
):
    w = torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], requires_grad=True)
    result = function(w)
    (result.flatten() * torch.arange(result.numel())).sum().backward()
    print(result.grad_fn.name(), w.grad.tolist())

refuse(
    *("x.gather(1, -index)", "x.scatter(1, index + 5, 0)", "x.scatter(1, index, x.float())"),
    *(
        "x.scatter(1, index, 1, reduce='max')",
        "x.index_add(1, index[0], x)",
        "x.index_select(0, x)",
    ),
    *("x.split(0)", "x.split([1, 2])", "x.chunk(0)", "x.hsplit(2)", "v.vsplit(1)", "v[0].split(1)"),
    *("torch.cat([])", "torch.cat(x)", "torch.meshgrid(v, v.float())", "x.narrow(1, 2, 2)"),
    *(
        "x.select_scatter(v[:1], 0, 0)",
        "x.as_strided((2,), (-1,))",
        "w.unsqueeze_(0)",
        "x.tile(-1)",
    ),
)
