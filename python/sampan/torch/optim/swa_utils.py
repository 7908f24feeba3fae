"""Averages of a model's weights over the course of training."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from sampan import torch
from sampan._generated import ops
from sampan.torch._lifting import is_inexact, wrap
from sampan.torch.nn import Module
from sampan.torch.nn.modules.batchnorm import _BatchNorm
from sampan.torch.optim._scheduler import LRScheduler
from sampan.torch.optim.optimizer import Optimizer

__all__ = [
    *("SWALR", "AveragedModel", "get_ema_avg_fn", "get_ema_multi_avg_fn", "get_swa_avg_fn"),
    *("get_swa_multi_avg_fn", "update_bn"),
]

#: Takes the average, the new value, and how many values the average stands for. That of one tensor
#: gives the new average, and that of lists of tensors writes it in place.
Averaging = Callable[[Any, Any, Any], Any]


def _toward(average: Any, value: Any, share: float) -> Any:
    """A buffer that counts is averaged in floats, and rounded toward 0 when it is written back."""
    start, end = (
        x._inner if is_inexact(x._inner) else x._inner.astype("float32") for x in (average, value)
    )
    return wrap(ops.lerp(start, end, share))


def get_swa_avg_fn() -> Averaging:
    """Weighs all values alike."""
    return lambda average, value, count: _toward(average, value, 1 / (int(count) + 1))


def get_ema_avg_fn(decay: float = 0.999) -> Averaging:
    """Multiplies the weights of earlier values by `decay`."""
    if not 0 <= decay <= 1:
        raise ValueError(f"decay must be in [0, 1], got {decay}")
    return lambda average, value, _: _toward(average, value, 1 - decay)


def _for_lists(averaging: Averaging) -> Averaging:
    def update(averages: Any, values: Any, count: Any) -> None:
        with torch.no_grad():
            for average, value in zip(averages, values, strict=True):
                average.copy_(averaging(average, value, count))

    return update


def get_swa_multi_avg_fn() -> Averaging:
    return _for_lists(get_swa_avg_fn())


def get_ema_multi_avg_fn(decay: float = 0.999) -> Averaging:
    return _for_lists(get_ema_avg_fn(decay))


class AveragedModel(Module):
    """A copy of `model` with the average of its parameters, and if `use_buffers` of its buffers."""

    n_averaged: Any

    def __init__(
        self,
        model: Module,
        device: Any = None,
        avg_fn: Averaging | None = None,
        multi_avg_fn: Averaging | None = None,
        use_buffers: bool = False,
    ) -> None:
        super().__init__()
        if avg_fn is not None and multi_avg_fn is not None:
            raise AssertionError("AveragedModel: give avg_fn or multi_avg_fn, not both")
        self.module = deepcopy(model) if device is None else deepcopy(model).to(device)
        self.register_buffer("n_averaged", torch.tensor(0, device=device))
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Module) -> None:
        """Brings the present weights of `model` into the average."""
        take = _for_lists(lambda _, value, __: value)
        blend = self.multi_avg_fn or _for_lists(self.avg_fn or get_swa_avg_fn())
        blend = blend if self.n_averaged else take
        for update, own, theirs in (
            (blend, self.module.parameters(), model.parameters()),
            (blend if self.use_buffers else take, self.module.buffers(), model.buffers()),
        ):
            if averages := [x.detach() for x in own]:
                values = [x.detach().to(a.device) for x, a in zip(theirs, averages, strict=True)]
                update(averages, values, self.n_averaged)
        self.n_averaged += 1


def update_bn(loader: Iterable[Any], model: Module, device: Any = None) -> None:
    """Measures the running statistics of each batch norm anew, in one pass over `loader`."""
    momenta = {norm: norm.momentum for norm in model.modules() if isinstance(norm, _BatchNorm)}
    if not momenta:
        return
    was_training = model.training
    model.train()
    try:
        for norm in momenta:
            norm.reset_running_stats()
            norm.momentum = None
        with torch.no_grad():
            for batch in loader:
                x = batch[0] if isinstance(batch, (list, tuple)) else batch
                model(x if device is None else x.to(device))
    finally:
        for norm, momentum in momenta.items():
            norm.momentum = momentum
        model.train(was_training)


class SWALR(LRScheduler):
    """Takes the rates to `swa_lr` in `anneal_epochs`, and keeps them there."""

    def __init__(
        self,
        optimizer: Optimizer,
        swa_lr: Any,
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        self._attach(optimizer)
        rule = f"anneal_strategy must be 'cos' or 'linear', got {anneal_strategy!r}"
        self._require(anneal_strategy in ("cos", "linear"), rule)
        rule = f"anneal_epochs must be an integer from 0, got {anneal_epochs!r}"
        self._require(isinstance(anneal_epochs, int) and anneal_epochs >= 0, rule)
        rates = self._for_each_group("swa_lr", swa_lr)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["swa_lr"] = rate
        self._anneal_strategy, self.anneal_epochs = anneal_strategy, anneal_epochs
        super().__init__(optimizer, last_epoch)

    def _way_left(self, epoch: int) -> float:
        if epoch >= self.anneal_epochs:
            return 0
        if self._anneal_strategy == "cos":
            return ops.cosine_annealing_decay(max(epoch, 0), 1, self.anneal_epochs)
        return ops.linear_lr(max(epoch, 0), 1, self.anneal_epochs, 1, 0)

    def get_lr(self) -> list[Any]:
        now, before = (self._way_left(self._step_count - back) for back in (1, 2))
        change = now / before if before else 0
        ends = [group["swa_lr"] for group in self.optimizer.param_groups]
        return [end + (rate - end) * change for rate, end in zip(self._rates(), ends, strict=True)]
