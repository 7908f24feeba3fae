"""Gradient descent, and the optimizers other than Adam that give each element its own rate."""

from __future__ import annotations

from itertools import groupby
from typing import Any

from sampan import torch
from sampan._generated import ops
from sampan.torch.optim._ruled import Rule, RuledOptimizer, scalar, with_gradients
from sampan.torch.optim.optimizer import Group, ParamsT

__all__ = ["ASGD", "SGD", "Adadelta", "Adagrad", "RMSprop", "Rprop"]

_PLAIN: Rule = ("SGD", (), ())


class SGD(RuledOptimizer):
    """Moves against the gradient, or with `momentum` against a fading sum of the gradients."""

    _settings = "lr momentum dampening weight_decay nesterov maximize foreach differentiable fused"
    _keys = "momentum_buffer"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        is_plain_momentum = momentum > 0 and dampening == 0
        self._require(is_plain_momentum or not nesterov, "nesterov needs momentum and no dampening")
        self._configure(params, locals())

    def _rule(self, group: Group, share: float = 1) -> Rule:
        if not group["momentum"]:
            return _PLAIN
        return "Momentum", (group["momentum"], group["nesterov"], share), ("momentum_buffer",)

    def _update(self, group: Group) -> None:
        rate, l2, params = float(group["lr"]), group["weight_decay"], group["params"]
        if not (group["momentum"] and group["dampening"]):
            self._apply(group, params, self._rule(group), rate, l2)
            return
        # The first gradient is not dampened.
        for has_begun, alike in groupby(params, lambda p: bool(self.state.get(p))):
            share = 1 - group["dampening"] if has_begun else 1
            self._apply(group, list(alike), self._rule(group, share), rate, l2 * share)


class Adagrad(RuledOptimizer):
    """Divides the gradient by the root of the sum of its squares so far."""

    _settings = (
        "lr lr_decay eps weight_decay initial_accumulator_value foreach maximize differentiable "
        "fused"
    )
    _keys = "step sum"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._configure(params, locals())
        for group in self.param_groups:
            for p in group["params"]:
                self._complete(p, group)

    def _rule(self, group: Group) -> Rule:
        return "Adagrad", (group["eps"], 0), ("sum",)

    def _start(self, key: str, p: Any, group: Group) -> Any:
        if key == "sum":
            return torch.full_like(p, self.defaults["initial_accumulator_value"])
        return super()._start(key, p, group)

    def _update(self, group: Group) -> None:
        if not group["lr_decay"]:
            super()._update(group)
            return
        for count, alike in groupby(group["params"], self._count):
            rate = ops.inverse_time_decay(count, float(group["lr"]), group["lr_decay"])
            self._apply(group, list(alike), self._rule(group), rate, group["weight_decay"])

    def _count(self, p: Any) -> float:
        return float(self.state.get(p, {}).get("step", 0))


class Adadelta(RuledOptimizer):
    """Scales the gradient by the size of recent moves over that of recent gradients."""

    _settings = "lr rho eps weight_decay maximize capturable foreach differentiable"
    _keys = "step square_avg acc_delta"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._require(rho <= 1, f"rho must be at most 1, got {rho}")
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        return "Adadelta", (group["eps"], group["rho"]), ("square_avg", "acc_delta")


class RMSprop(RuledOptimizer):
    """Divides the gradient by its running root mean square, or if `centered` its deviation."""

    _settings = (
        "lr momentum alpha eps centered weight_decay capturable foreach maximize differentiable"
    )
    _keys = "step square_avg momentum_buffer grad_avg"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        settings = group["alpha"], group["eps"], group["momentum"], group["centered"]
        move = "momentum_buffer" if group["momentum"] else "_move"
        mean = "grad_avg" if group["centered"] else "_mean"
        return "RMSProp", settings, (move, "square_avg", mean)


class Rprop(RuledOptimizer):
    """Moves by a size that grows while the gradient keeps its sign, and shrinks when it turns."""

    _settings = "lr etas step_sizes foreach maximize differentiable capturable"
    _keys = "step prev step_size"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._require(0 < etas[0] < 1 < etas[1], f"etas must be below and above 1, got {etas}")
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        return "Rprop", (*group["step_sizes"], *group["etas"]), ("prev", "step_size")

    def _start(self, key: str, p: Any, group: Group) -> Any:
        if key == "step_size":
            return torch.full_like(p, float(group["lr"]))
        return super()._start(key, p, group)


class ASGD(RuledOptimizer):
    """Gradient descent at a sinking rate, which keeps in "ax" the mean of its points after `t0`.

    Paddle's optimizer of this name averages gradients instead, so this one is on the rule of SGD.
    """

    _settings = "lr lambd alpha t0 weight_decay foreach maximize differentiable capturable"
    _keys = "step eta mu ax"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        return _PLAIN

    def _update(self, group: Group) -> None:
        rate, l2 = float(group["lr"]), group["weight_decay"] + group["lambd"]
        for p in with_gradients(group["params"]):
            if not (state := self.state[p]):
                state.update(step=scalar(0), eta=scalar(rate), mu=scalar(1), ax=torch.zeros_like(p))
            self._apply(group, [p], _PLAIN, float(state["eta"]), l2)
            mean, count = state["ax"]._inner, float(state["step"])
            ops.set_value(mean, ops.lerp(mean, ops.detach(p._inner), float(state["mu"])))
            sunk = ops.inverse_time_decay(count, 1, group["lambd"] * rate)
            state["eta"].fill_(rate * sunk ** group["alpha"])
            state["mu"].fill_(1 / max(1, count - group["t0"]))
