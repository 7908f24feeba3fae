"""Prints the variance of the prices, and then the network's loss."""

import sampan as paddle
from sampan import nn

paddle.seed(1)
houses = paddle.text.datasets.UCIHousing(mode="train")
net = nn.Sequential(nn.Linear(13, 100), nn.ReLU(), nn.Linear(100, 1))
adam = paddle.optimizer.Adam(0.01, parameters=net.parameters())
for _ in range(20):
    for x, y in paddle.io.DataLoader(houses, batch_size=10, shuffle=True):
        nn.functional.mse_loss(net(x), y).backward()
        adam.step()
        adam.clear_grad()

x, y = next(iter(paddle.io.DataLoader(houses, batch_size=len(houses))))
print(y.var().item())
print(nn.functional.mse_loss(net(x), y).item())
