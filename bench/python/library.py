"""Sampan, Paddle and PyTorch behind the few names in which they differ."""

import math
import operator
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import numpy as np

RATE = 0.001


def numbers(shape: Sequence[int], seed: int) -> Any:
    """Those that browser/entrant.js gives."""
    x: Any = np.arange(1, math.prod(shape) + 1, dtype=np.uint32) * 0x9E3779B1 + seed
    x = (x ^ (x >> 16)) * 0x85EBCA6B
    x = (x ^ (x >> 13)) * 0xC2B2AE35
    return ((x.view(np.int32) >> 8) / 2**23).astype(np.float32).reshape(shape)


class Library:
    def __init__(self, module: str, device: str = "cpu") -> None:
        lib = self.module = import_module(module)
        torch = self.is_torch = module == "torch"
        if device != "cpu":
            lib.set_default_device(device)
        self.nn = lib.nn
        self.tensor = lib.tensor if torch else lib.to_tensor
        self.ops: dict[str, Callable[..., Any]] = {
            "add": operator.add,
            "matmul": lib.matmul,
            "matmulTN": lambda a, b: a.T @ b if torch else lib.matmul(a, b, True, False),
            "matmulNT": lambda a, b: a @ b.T if torch else lib.matmul(a, b, False, True),
            "exp": lib.exp,
            "sum0": lambda x: x.sum(0),
            "sum1": lambda x: x.sum(1),
            "softmax": lambda x: lib.nn.functional.softmax(x, -1),
            "sort": lambda x: x.sort().values if torch else x.sort(),
        }

    def layer(self, name: str, *args: Any, bias: bool = True) -> Any:
        """The layer that Paddle calls `name`."""
        kind = getattr(self.nn, name.replace("2D", "2d") if self.is_torch else name)
        return kind(*args, **({} if bias else {"bias" if self.is_torch else "bias_attr": False}))

    def variable(self, tensor: Any) -> Any:
        """Makes `tensor` one that has a gradient."""
        if self.is_torch:
            return tensor.requires_grad_()
        tensor.stop_gradient = False
        return tensor

    def lstm(self, inputs: int, hidden: int) -> Any:
        return self.nn.LSTM(inputs, hidden, **({"batch_first": True} if self.is_torch else {}))

    def start(self, layers: Sequence[Any]) -> None:
        """Gives the layers the weights that every library starts from."""
        weights = 0
        for layer in layers:
            kind = type(layer).__name__
            for parameter in [] if kind.startswith("BatchNorm") else layer.parameters():
                value = np.zeros(parameter.shape, np.float32)
                if value.ndim > 1:
                    laid_out = value.T if self.is_torch and kind == "Linear" else value
                    laid_out[:] = numbers(laid_out.shape, 100 + weights) / 32
                    weights += 1
                if self.is_torch:
                    parameter.data = self.tensor(value)
                else:
                    parameter.set_value(value)

    def trainer(
        self, layers: Sequence[Any], loss_of: Callable[[], Any], rule: str = "Adam"
    ) -> Callable[[], float]:
        """A function that takes one step, and returns the loss."""
        self.start(layers)
        parameters = [p for layer in layers for p in layer.parameters()]
        if self.is_torch:
            optimizer = getattr(self.module.optim, rule)(parameters, RATE)
        else:
            optimizer = getattr(self.module.optimizer, rule)(RATE, parameters=parameters)
        clear = optimizer.zero_grad if self.is_torch else optimizer.clear_grad

        def step() -> float:
            loss = loss_of()
            loss.backward()
            optimizer.step()
            clear()
            return float(loss.item())

        return step
