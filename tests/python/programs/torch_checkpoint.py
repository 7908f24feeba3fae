import torch
from torch import nn
from torch.utils.checkpoint import checkpoint, checkpoint_sequential

torch.manual_seed(0)
net = nn.Sequential(
    nn.Linear(3, 4), nn.Tanh(), nn.Dropout(), nn.Linear(4, 4), nn.ReLU(inplace=True)
)
x = torch.randn(2, 3, requires_grad=True)
calls = []


def block(x, scale=1):
    calls.append(torch.is_grad_enabled())
    return net(x) * scale


def nested(x):
    return checkpoint(block, x.sin(), use_reentrant=False).exp()


for run in [
    lambda: checkpoint(block, x, use_reentrant=False, scale=2),
    lambda: checkpoint(block, x.detach(), use_reentrant=False),
    lambda: checkpoint(block, x, 3, use_reentrant=True),
    lambda: checkpoint(net[:2], x, use_reentrant=False, preserve_rng_state=False),
    lambda: checkpoint(nested, x, use_reentrant=False),
    lambda: checkpoint_sequential(net, 2, x, use_reentrant=False),
]:
    net.zero_grad()
    x.grad = None
    y = run()
    torch.rand(1)
    y.sum().backward()
    print(y.detach(), x.grad, net[0].bias.grad, torch.rand(1))

calls.clear()
y = checkpoint(block, x, use_reentrant=False).square().sum()
(slope,) = torch.autograd.grad(y, x, create_graph=True)
print(calls, torch.autograd.grad(slope.square().sum(), net[0].bias))
