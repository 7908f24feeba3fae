"""Sampan, Paddle and PyTorch behind the few names in which they differ."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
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
        torch = self.is_torch = module.endswith("torch")
        # A default device would slow each of PyTorch's calls, and make its optimizers wait.
        if device != "cpu" and not torch:
            lib.set_device(device)
        self.nn, self.device = lib.nn, device
        self.tensor = partial(lib.tensor, device=device) if torch else lib.to_tensor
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

    def layer(self, name: str, *args: Any, bias: bool = True, **options: Any) -> Any:
        """The layer that Paddle calls `name`."""
        if self.is_torch:
            name = name.replace("2DTranspose", "Transpose2D").replace("2D", "2d")
        if not bias:
            options["bias" if self.is_torch else "bias_attr"] = False
        return getattr(self.nn, name)(*args, **options)

    def attention(self, q: Any, k: Any, v: Any, mask: Any = None, is_causal: bool = False) -> Any:
        """Among tensors of [batch, steps, heads, size], which PyTorch takes as transposed views."""
        attend = self.nn.functional.scaled_dot_product_attention
        if not self.is_torch:
            return attend(q, k, v, mask, is_causal=is_causal)
        q, k, v = q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2)
        return attend(q, k, v, mask, is_causal=is_causal).transpose(1, 2)

    def variable(self, tensor: Any) -> Any:
        """Makes `tensor` one that has a gradient."""
        if self.is_torch:
            return tensor.requires_grad_()
        tensor.stop_gradient = False
        return tensor

    def lstm(self, inputs: int, hidden: int) -> Any:
        return self.nn.LSTM(inputs, hidden, **({"batch_first": True} if self.is_torch else {}))

    def start(
        self,
        layers: Sequence[Any],
        scale: Callable[[str, tuple[int, ...]], float] = lambda *_: 1 / 32,
    ) -> None:
        """Gives every library the same weights, within the `scale` of a layer's kind and shape."""
        weights = 0
        for layer in layers:
            kind = type(layer).__name__
            if self.is_torch:
                layer.to(self.device)
            for parameter in [] if "Norm" in kind else layer.parameters():
                value = np.zeros(parameter.shape, np.float32)
                if value.ndim > 1:
                    laid_out = value.T if self.is_torch and kind == "Linear" else value
                    shape = laid_out.shape
                    laid_out[:] = numbers(shape, 100 + weights) * scale(kind, shape)
                    weights += 1
                if self.is_torch:
                    parameter.data.copy_(self.tensor(value))
                else:
                    parameter.set_value(value)

    def trainer(
        self, layers: Sequence[Any], loss_of: Callable[[], Any], rule: str = "Adam"
    ) -> Callable[[], float]:
        self.start(layers)
        return self.stepper(layers, loss_of, rule)

    def stepper(
        self, layers: Sequence[Any], loss_of: Callable[[], Any], rule: str = "Adam"
    ) -> Callable[[], float]:
        """A function that takes one step, and returns the loss."""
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
