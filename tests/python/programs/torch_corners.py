"""Where PyTorch's rules are not Paddle's."""

import copy
import warnings

import numpy as np
import torch


def refusal(action):
    try:
        action()
    except Exception:
        return "refused"
    return "accepted"


x = torch.tensor([[1.0, -2.0, 3.0], [4.0, 5.0, -6.0]])
small = torch.tensor([200, 100], dtype=torch.uint8)
half = torch.tensor([0, 0.5], dtype=torch.float16)

print(half * 65536, half * torch.tensor(65536.0), (half + 1023.5) / 65536)
print(small.sum(), small.sum(dtype=torch.uint8), small.cumsum(0, dtype=torch.uint8))
print(torch.arange(-2, 0.0), torch.zeros(1, dtype=torch.float64).uniform_(0.1, 0.1).item() == 0.1)
print(torch.tensor([1, np.float64(0.1)]), torch.tensor([np.int32(1), np.float32(0.5)]))
print(x[0] * np.array([1, 2, 3], "uint16"), torch.Tensor(small), torch.ones(2, out=small.long()))
print(x[torch.tensor([1, 0], dtype=torch.uint8)], x[None].squeeze(()).shape, x[:0].split(2))

# Views, and what only looks like a copy.
row = torch.zeros(3)
rows, shallow, deep = row.expand(2, -1), copy.copy(row), row.to(torch.float32, False, True)
row[0], rows[1, 2] = 5, 7
print(rows, row, shallow, deep)

for loss in (
    lambda w: w.long() * w,
    lambda w: w.clamp(1, 3),
    lambda w: w.expand(2, 3) * x,
    lambda w: w[::2].expand(3, 2),
):
    w = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
    loss(w).sum().backward()
    print(w.grad)
w.grad = row
w.sum().backward()
print(row, w.long())

for action in (
    lambda: torch.tensor([300], dtype=torch.uint8),
    lambda: torch.full((2,), 300, dtype=torch.uint8),
    lambda: small.fill_(300),
    lambda: torch.randint(0, 1000, (2,), dtype=torch.uint8),
    lambda: torch.randperm(300, dtype=torch.uint8),
    lambda: torch.add(x, 0.5, out=x.long()),
    lambda: torch.add(small, small, alpha=0.5),
    lambda: small.long() ** -1,
    lambda: x.masked_fill(torch.tensor([1, 0, 1]), 0),
    lambda: x.max(keepdim=True),
    lambda: x.sum(dim=0, axis=1),
    lambda: x.expand(3, 3),
    lambda: row.flatten(0, 3),
    lambda: row.uniform_(3, 2),
    lambda: torch.zeros(2, size=(1,)),
    lambda: torch.normal(0.0, -1.0, (2,)),
    lambda: torch.normal(x, 1.0, dtype=torch.float64),
    lambda: torch.autograd.grad(w * w, w),
):
    print(refusal(action))

table = torch.arange(5.0, requires_grad=True)
print(table[np.array([[0, 4], [2, 2]], "int32")])
print(torch.zeros(2, 3, 2, 2, layout=torch.strided, requires_grad=True).is_leaf)
print(torch.ones_like(torch.zeros(2, 3, 2, 2), memory_format=torch.channels_last).stride())
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    print(torch.range(0, 3), torch.range(1, 2.2, 0.5), torch.range(3, 1, -1, dtype=torch.int64))
