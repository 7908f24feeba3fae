"""The values that a network starts from, once its layers have drawn their own."""

from __future__ import annotations

from typing import Any

from sampan.torch import nn


def for_relu(network: Any, mode: str = "fan_out", linear_std: float | None = None) -> None:
    """Kaiming's normal weights for convolutions, and zero biases wherever weights are drawn."""
    for module in network.modules():
        if isinstance(module, nn.Conv2d):
            nn.init.kaiming_normal_(module.weight, mode=mode, nonlinearity="relu")
        elif isinstance(module, nn.Linear) and linear_std is not None:
            nn.init.normal_(module.weight, 0, linear_std)
        else:
            continue
        if module.bias is not None:
            nn.init.zeros_(module.bias)
