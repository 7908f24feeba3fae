import warnings

import torch
from torch import nn
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

torch.manual_seed(0)
x, image, labels = torch.randn(4, 4), torch.randn(2, 4, 4, 4), torch.tensor([0, 1, 2, 3])
low = x.bfloat16()
CALLS = {
    "matmul": lambda: x @ low,
    "addmm": lambda: torch.addmm(x, x, x),
    "bmm": lambda: torch.bmm(image[0], image[1]),
    "einsum": lambda: torch.einsum("ij,jk->ik", x, x),
    "doubles": lambda: x.double() @ x.double(),
    "integers": lambda: labels @ labels,
    "linear": lambda: nn.Linear(4, 2)(x),
    "conv": lambda: nn.Conv2d(4, 2, 3)(image),
    "attention": lambda: F.scaled_dot_product_attention(image, image, image),
    "heads": lambda: nn.MultiheadAttention(4, 2)(x, x, x)[0],
    "encoder": lambda: nn.TransformerEncoderLayer(4, 2, 8)(image[0]),
    "batch norm": lambda: nn.BatchNorm1d(4)(low),
    "layer norm": lambda: nn.LayerNorm(4)(low),
    "relu": lambda: low.relu(),
    "softmax": lambda: low.softmax(1),
    "add": lambda: low + x,
    "cat": lambda: torch.cat([low, x]),
    "cross entropy": lambda: F.cross_entropy(low, labels),
    "mse": lambda: F.mse_loss(low, x),
    "logits": lambda: F.binary_cross_entropy_with_logits(low, x.sigmoid()),
    "prod": lambda: low.prod(),
}
with torch.autocast("cpu"):
    for name, call in CALLS.items():
        print(name, call().dtype)
    print(torch.is_autocast_enabled("cpu"), torch.is_autocast_enabled())
    with torch.autocast("cpu", enabled=False):
        print((x @ x).dtype)
    print(torch.autocast("cpu", torch.float16)(lambda: (x @ x).dtype)(), (x @ x).dtype)
    print(x @ x)
print((x @ x).dtype, torch.get_autocast_dtype("cpu"), torch.get_autocast_dtype("cuda"))

layer = nn.Linear(4, 4)
with torch.autocast("cpu"):
    y = checkpoint(lambda x: layer(x).relu(), x, use_reentrant=False)
y.sum().backward()
print(layer.weight.grad)

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    scaler = torch.cuda.amp.GradScaler()
    with torch.cuda.amp.autocast():
        print((x @ x).dtype, scaler.is_enabled(), scaler.get_scale(), scaler.state_dict())

net = nn.Sequential(nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 4))
optimizer = torch.optim.SGD(net.parameters(), lr=0.5)
scaler = torch.amp.GradScaler("cpu", init_scale=2.0**20, growth_interval=3)
for step in range(14):
    optimizer.zero_grad()
    with torch.autocast("cpu", dtype=torch.float16):
        loss = F.cross_entropy(net(x), labels)
    scaler.scale(loss).backward()
    scaler.unscale_(optimizer)
    nn.utils.clip_grad_norm_(net.parameters(), 1.0)
    scaler.step(optimizer)
    scaler.update()
    print(step, f"{loss.item():.2f}", scaler.get_scale())
print(scaler.state_dict(), scaler.scale([torch.ones(1), low[0, 0]]))
