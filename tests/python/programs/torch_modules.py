import copy
from collections import OrderedDict

import torch
from torch import nn


def attempt(call):
    try:
        print(call())
    except Exception as error:
        print(type(error).__name__)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(2))
        self.plain = torch.zeros(1)
        self.register_buffer("count", torch.tensor(3))
        self.register_buffer("cache", torch.ones(2), persistent=False)
        self.body = nn.Sequential(OrderedDict(first=nn.Linear(3, 2), norm=nn.BatchNorm1d(2)))
        self.heads = nn.ModuleList([nn.Linear(2, 2) for _ in range(3)] + [nn.ReLU()])
        self.named = nn.ModuleDict({"again": self.heads[0]})
        self.loose = nn.ParameterList([torch.zeros(2, 1)])
        self.keyed = nn.ParameterDict({"w": nn.Parameter(torch.ones(1))})

    def forward(self, x):
        return self.heads[0](self.body(x) * self.scale)


torch.manual_seed(0)
net, x = Net(), torch.randn(4, 3)
print(net, type(net.scale), net.scale, net(x), sep="\n")
for listing in (net.named_parameters, net.named_buffers, net.named_children, net.named_modules):
    print([name for name, _ in listing()])
print([*net.state_dict()], {**net.body.state_dict()}, net.body[1:], net.get_submodule("body.first"))
print(net.eval().body.norm.training, net.train().body.norm.training)

twin = copy.deepcopy(net)
print(type(twin.scale).__name__, twin.named["again"] is twin.heads[0], twin.scale is net.scale)
twin.apply(lambda m: isinstance(m, nn.Linear) and nn.init.zeros_(m.weight))
print(twin.load_state_dict(net.state_dict()), torch.equal(twin(x), net(x)))
print(twin.body.first.load_state_dict({"extra": x, "bias": torch.ones(2)}, strict=False))
attempt(lambda: twin.load_state_dict({}))
attempt(lambda: twin.body.first.load_state_dict({"weight": x, "bias": torch.ones(2)}))
attempt(lambda: setattr(twin, "scale", torch.ones(2)))
attempt(lambda: twin.nothing)
attempt(lambda: twin.to(torch.int64))
weight = twin.body.first.weight
print(twin.double().body.first.weight is weight, weight.dtype, twin.count.dtype, twin.cache.dtype)
print(twin.to("cpu", torch.float32).requires_grad_(False).scale)

layer = nn.Linear(3, 1)
handles = [
    layer.register_forward_pre_hook(lambda m, args: args[0] * 2),
    layer.register_forward_hook(lambda m, args, out: out + 1),
    layer.register_full_backward_hook(lambda m, inward, outward: print(inward, outward)),
]
layer(x[:1].clone().requires_grad_()).sum().backward()
for handle in handles:
    handle.remove()
print(layer(x[:1]), layer.weight.grad)
print(nn.utils.clip_grad_norm_(layer.parameters(), 0.5, "inf"), layer.weight.grad)
nn.utils.clip_grad_value_(layer.weight, 0.1)
print(layer.weight.grad, nn.utils.get_total_norm(p.grad for p in layer.parameters()))
layer.zero_grad(set_to_none=False)
print(layer.bias.grad, layer.zero_grad(), layer.bias.grad)
nn.utils.vector_to_parameters(torch.arange(4.0), layer.parameters())
print(nn.utils.parameters_to_vector(layer.parameters()))
layer.weight.data.fill_(2)
layer.bias.data = torch.tensor([5.0])
with torch.no_grad():
    layer.weight -= 0.5
print({**layer.state_dict()})
attempt(lambda: layer.weight.add_(1))

for add, remove in (
    (nn.utils.weight_norm, nn.utils.remove_weight_norm),
    (nn.utils.spectral_norm, nn.utils.remove_spectral_norm),
):
    for layer in (nn.Linear(3, 2), nn.ConvTranspose1d(4, 2, 1)):
        add(layer)(x).square().sum().backward()
        print({name: [*value.shape] for name, value in layer.state_dict().items()})
        print([*layer.parameters()][-1].grad.flatten(), remove(layer).weight.flatten().detach())

chain = nn.Sequential(nn.ReLU(), nn.Tanh())
chain.append(nn.Sigmoid()).insert(0, nn.Identity())
del chain[1]
print(chain + nn.Sequential(nn.ReLU()), len(chain), chain[-1], [*chain._modules])
