import numpy as np
import torch


def refusal(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__
    return "accepted"


# Creation, and each branch of the print format.
print(torch.tensor(3), torch.tensor(2.5), torch.tensor([True, False]), torch.tensor([]))
print(torch.tensor([[1, -20], [300, 4]]), torch.tensor([[1.0, -2], [3, 40]]))
print(torch.tensor([1e-5, 1.0]), torch.tensor([1e9, 2e9]), torch.tensor([0.5, 1234.5]))
print(torch.tensor([float("nan"), float("inf"), -1.5]), torch.tensor([float("nan"), 1.0]))
print(torch.tensor([1 + 2j, -3.5 - 1j]), torch.tensor([1, 2], dtype=torch.uint8))
print(torch.zeros(2, 0), torch.ones(2, dtype=torch.float16), torch.full((2,), 7))
print(torch.arange(40), torch.arange(0, 1, 0.25), torch.linspace(0, 1, 30), sep="\n")
print(torch.arange(24.0).view(2, 3, 4), torch.arange(4000).view(40, 100), sep="\n")
print(torch.eye(2, dtype=torch.double), torch.Tensor([[1, 2]]), torch.LongTensor([1, 2]))
print(torch.Tensor(2, 3).size(), torch.rand(2, 3).shape, torch.randn_like(torch.ones(4)).dtype)
print(torch.randint(3, 10, (2, 2)).dtype, torch.randint(10, (3,)).shape, type(torch.ones(1)))

x = torch.arange(12).reshape(3, 4)
print(x.size(), x.size(1), x.dim(), x.numel(), x.dtype, x.device, x.type(), len(x), x.stride())
print(x.view(-1, 6), x.t(), x.T.is_contiguous(), x.unsqueeze(0).shape, x.flatten(), sep="\n")
print(x[1], x[:, 1], x[-1, -1], x[1:, ::2], x[x > 8], x[[0, 2]], x[..., None].shape, sep="\n")
print(x[1, 2].item(), x.tolist(), int(x[0, 1]), f"{x[0, 1]} {x.float().mean():.2f}")
print(torch.cat([x, x], dim=1), torch.stack([x[0], x[1]]), x.split(3, dim=1), x.chunk(2))

# Arithmetic mixes dtypes, unlike Paddle's.
y = torch.tensor([0.5, 1.5, 2.5, 3.5])
print(x + y, x / 2, x // 5, x % 5, x**2, 2 - y, 2**y, 1 / y, -y, x * 0.5, sep="\n")
print((y + y.double()).dtype, (x.int() + 1).dtype, (y + torch.tensor(1.0).double()).dtype)
print(x == 3, (x > 2) & (x < 6), torch.equal(x, x), torch.allclose(y, y + 1e-9), sep="\n")
print(x.float() @ y, torch.mm(x, x.t()), y.dot(y), torch.exp(y), y.clamp(1, 3), y.sqrt())
view = y.view(2, 2)
y.add_(1).mul_(2)
y[0] = 9
y -= 1
print(view, torch.add(y, y, alpha=2), torch.where(y > 6, y, 0.0))

print(x.sum(), x.sum(dim=0), x.sum(1, keepdim=True), x.float().mean(dim=1), x.prod(1))
print(x.max(), x.max(dim=1), x.argmin(), x.cumsum(0), y.std(), y.var(unbiased=False), sep="\n")
print(y.sort(descending=True), y.topk(2).indices, y.softmax(0), (x > 3).sum(), x.any())

array = np.array([[1.0, 2.0], [3.0, 4.0]])
print(torch.from_numpy(array), torch.tensor(array.astype("int32")), repr(y.numpy()))
print(np.asarray(x).shape, y * np.float32(2), torch.tensor([array[0], array[1]]))

# A tensor and its array share their elements, also through views on either side.
ones = torch.ones(4)
tail = ones[2:]
seen = ones.numpy()
ones.add_(1)
tail[0] = 7
print(seen)
seen[3] = -1
print(tail, ones.sum(), ones.tolist())
shared, copied = torch.from_numpy(array[1]), torch.tensor(array)
np.add(array, 1, out=array)
print(shared, copied)
shared *= 2
print(array)

w = torch.ones(2, 2, requires_grad=True)
z = (w + 2) * (w + 2) * 3
print(w, w + 2, z, z.mean(), z.sum(), w @ w, w**2, w[0], w.t(), w.grad, sep="\n")
z.mean().backward()
print(w.grad, w.is_leaf, z.is_leaf, z.detach().requires_grad)
with torch.no_grad():
    w -= 0.1 * w.grad
    print((w * 2).requires_grad)
w.grad.zero_()
(w * w).backward(torch.tensor([[1.0, 2.0], [3.0, 4.0]]))
print(w, w.grad, torch.autograd.grad((w**3).sum(), w), sep="\n")

for action in (
    lambda: x.view(5, 5),
    lambda: x.t().view(12),
    lambda: x + torch.ones(5),
    lambda: x[3],
    lambda: x.mean(),
    lambda: x.add_(0.5),
    lambda: x.requires_grad_(),
    lambda: y.backward(),
    lambda: (w * 2).backward(),
    lambda: w.add_(1),
    lambda: w.numpy(),
    lambda: y.item(),
    lambda: bool(y),
    lambda: x.sum(dim=2),
    lambda: len(x.sum()),
):
    print(refusal(action))
