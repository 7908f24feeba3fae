import torch
from torch import nn
from torch.optim import swa_utils

for options in [
    {},
    {"use_buffers": True, "avg_fn": swa_utils.get_swa_avg_fn()},
    {"use_buffers": True, "multi_avg_fn": swa_utils.get_ema_multi_avg_fn(0.7)},
    {"avg_fn": swa_utils.get_ema_avg_fn(0.7)},
    {"multi_avg_fn": swa_utils.get_swa_multi_avg_fn()},
    {"avg_fn": lambda average, value, count: average + value * count},
]:
    torch.manual_seed(0)
    net = nn.Sequential(nn.Linear(1, 2, bias=False), nn.BatchNorm1d(2))
    averaged = swa_utils.AveragedModel(net, **options)
    optimizer = torch.optim.SGD(net.parameters(), 0.1)
    batches = [(x, None) for x in torch.randn(6, 4, 1)]
    for x, _ in batches:
        optimizer.zero_grad()
        (net(x) - x).exp().mean().backward()
        optimizer.step()
        averaged.update_parameters(net)
    print(*averaged.state_dict().values())

swa_utils.update_bn(batches, averaged.eval())
print(averaged, averaged.training, {**averaged.state_dict()}, averaged(batches[0][0]).detach())
