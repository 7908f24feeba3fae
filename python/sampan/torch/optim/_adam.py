"""Adam and its relatives."""

from __future__ import annotations

from typing import Any

from sampan.torch.optim._ruled import Rule, RuledOptimizer, scalar
from sampan.torch.optim.optimizer import Group, ParamsT

__all__ = ["Adam", "AdamW", "Adamax", "NAdam", "RAdam"]

_MOMENTS = ("exp_avg", "exp_avg_sq")


class Adam(RuledOptimizer):
    """Moves by the gradient's running mean over its running root mean square."""

    _settings = (
        "lr betas eps weight_decay amsgrad maximize foreach capturable differentiable fused "
        "decoupled_weight_decay"
    )
    _keys = "step exp_avg exp_avg_sq max_exp_avg_sq"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        settings = [*map(float, group["betas"]), group["eps"], group["amsgrad"]]
        keys = (*_MOMENTS, "max_exp_avg_sq") if group["amsgrad"] else _MOMENTS
        if group["decoupled_weight_decay"]:
            return "AdamW", [*settings, group["weight_decay"]], keys
        return "Adam", settings, keys

    def _update(self, group: Group) -> None:
        l2 = 0 if group["decoupled_weight_decay"] else group["weight_decay"]
        self._apply(group, group["params"], self._rule(group), float(group["lr"]), l2)


class AdamW(Adam):
    """Adam whose weight decay shrinks the parameters, and is no part of the gradient."""

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        self._configure(params, locals() | {"decoupled_weight_decay": True})

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True


class Adamax(RuledOptimizer):
    """Adam with a fading maximum in place of the root mean square."""

    _settings = "lr betas eps weight_decay foreach maximize differentiable capturable"
    _keys = "step exp_avg exp_inf"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        return "Adamax", [*group["betas"], group["eps"]], ("exp_avg", "exp_inf")


class NAdam(RuledOptimizer):
    """Adam with Nesterov's momentum."""

    _settings = (
        "lr betas eps weight_decay momentum_decay decoupled_weight_decay maximize foreach "
        "capturable differentiable"
    )
    _keys = "step mu_product exp_avg exp_avg_sq"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        settings = [*group["betas"], group["eps"], group["momentum_decay"]]
        # The step holds the places of Paddle's powers, which the core then leaves alone.
        return "NAdam", settings, ("step", "step", "mu_product", *_MOMENTS)

    def _start(self, key: str, p: Any, group: Group) -> Any:
        return scalar(1) if key == "mu_product" else super()._start(key, p, group)


class RAdam(RuledOptimizer):
    """Adam that trusts the mean square only once it stands for enough samples."""

    _settings = (
        "lr betas eps weight_decay maximize foreach capturable decoupled_weight_decay "
        "differentiable"
    )
    _keys = "step exp_avg exp_avg_sq"

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        self._configure(params, locals())

    def _rule(self, group: Group) -> Rule:
        return "RAdam", [*group["betas"], group["eps"]], ("step", "step", "step", *_MOMENTS)
