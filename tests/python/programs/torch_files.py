"""Checkpoints, and the switches that a script sets before it trains."""

import io
from pathlib import Path

import numpy as np
import torch
from torch import nn


def trainee():
    net = nn.Sequential(nn.Linear(3, 4, bias=False), nn.BatchNorm1d(4), nn.Linear(4, 1))
    optimizer = torch.optim.Adam(net.parameters(), 0.1)
    return net, optimizer, torch.optim.lr_scheduler.MultiStepLR(optimizer, [3])


def train(net, optimizer, schedule, steps):
    x = torch.arange(15.0).reshape(5, 3).sin()
    for _ in range(steps):
        optimizer.zero_grad()
        loss = (net(x) - x[:, :1]).square().mean()
        loss.backward()
        optimizer.step()
        schedule.step()
    return round(loss.item(), 4)


torch.manual_seed(0)
parts = trainee()
train(*parts, 2)
torch.save({"epoch": 2, "states": [part.state_dict() for part in parts]}, "run.pt")
checkpoint, resumed = torch.load(Path("run.pt"), weights_only=True), trainee()
for part, state in zip(resumed, checkpoint["states"], strict=True):
    print(part.load_state_dict(state))
print(checkpoint["epoch"], [*checkpoint["states"][0]], train(*parts, 3), train(*resumed, 3))

torch.save(
    [torch.arange(3), nn.Parameter(torch.ones(2)), torch.ones(1, requires_grad=True) * 2], "x"
)
for where in ("cpu", torch.device("cpu"), {"cuda:0": "cpu"}, lambda storage, location: storage):
    print(torch.load("x", map_location=where))

torch.save(
    {"array": np.arange(600.0).reshape(2, -1), "best": np.float32(0.5)}, file := io.BytesIO()
)
file.seek(0)
state = torch.load(file, weights_only=False)
print(state["array"][1, :3], repr(state["best"]))

file = io.BytesIO()
for number in range(2):
    torch.save(torch.full((2,), number), file, _use_new_zipfile_serialization=False)
file.seek(0)
print([torch.load(file, weights_only=False) for _ in range(2)])

Path("empty").write_bytes(b"")
Path("cut").write_bytes(Path("run.pt").read_bytes()[:500])
for name in ("absent", "empty", "cut"):
    try:
        torch.load(name, weights_only=False)
    except Exception as error:
        print(name, type(error).__name__)

print(torch.backends.mps.is_available(), torch.get_default_device(), torch.jit.is_scripting())
print(torch.cuda.is_available() == (torch.cuda.device_count() > 0), torch.compiler.is_compiling())
print(torch.accelerator.is_available() == torch.cuda.is_available())
torch.cuda.manual_seed_all(1)
torch.cuda.empty_cache()
print(torch.backends.cudnn.benchmark, torch.backends.cudnn.deterministic)
torch.use_deterministic_algorithms(True, warn_only=True)
print(torch.are_deterministic_algorithms_enabled())
torch.use_deterministic_algorithms(False)
for precision in ("high", "highest"):
    torch.set_float32_matmul_precision(precision)
    print(torch.get_float32_matmul_precision())

x = torch.ones(2, requires_grad=True)
with torch.inference_mode():
    print(x * 2)
print(torch.inference_mode()(torch.exp)(x), torch.inference_mode(torch.exp)(x))
print(torch.compile(torch.neg, disable=True)(x))
