"""Optimizers whose update is one of the core's rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from sampan import torch
from sampan._bridge.dialect import PYTORCH, dialect_bits
from sampan._generated import ops
from sampan.torch._lifting import wrap
from sampan.torch.optim.optimizer import Closure, Group, Optimizer, ParamsT

#: A rule's name, its settings in the core's order, and the keys of its state in the core's order.
#: A key with an underscore in front is for a piece that only the core needs.
Rule = tuple[str, Sequence[float], Sequence[str]]

_MASTER = "_master_weight"


def scalar(value: float) -> Any:
    """A number of a state, which stays on the CPU and has at least 32 bits."""
    is_wide = torch.get_default_dtype() is torch.float64
    return torch.tensor(
        float(value), dtype=torch.float64 if is_wide else torch.float32, device="cpu"
    )


def with_gradients(params: Sequence[Any]) -> list[Any]:
    return [p for p in params if p._inner.grad is not None]


class RuledOptimizer(Optimizer):
    """A subclass lists its settings, and says which rule they stand for."""

    #: The settings, in the order in which a group has them.
    _settings: ClassVar[str]
    #: The keys that a state may have, in the order in which it has them.
    _keys: ClassVar[str]

    def _configure(self, params: ParamsT, arguments: dict[str, Any]) -> None:
        """`foreach`, `fused` and `capturable` choose among PyTorch's kernels, which all agree."""
        defaults = {name: arguments[name] for name in self._settings.split()}
        for name, value in defaults.items():
            numbers = value if isinstance(value, (tuple, list)) else [value]
            is_valid = value is None or all(x >= 0 for x in numbers) or name == "dampening"
            self._require(is_valid, f"{name} must not be negative, got {value}")
        Optimizer.__init__(self, params, defaults)
        ops.check_optimizer(*self._rule(defaults)[:2])

    def add_param_group(self, param_group: Group) -> None:
        self._require(
            not (isinstance(param_group, dict) and (self.defaults | param_group)["differentiable"]),
            "a step records no gradients, so differentiable must be False",
            NotImplementedError,
        )
        super().add_param_group(param_group)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Also takes the state of an older PyTorch, with fewer settings and with ints as counts."""
        super().__setstate__(state)
        self._private.clear()
        for group in self.param_groups:
            group.update({k: x for k, x in self.defaults.items() if k not in group})
        for pieces in filter(None, map(self.state.get, self._parameters())):
            for key, piece in list(pieces.items()):
                if piece is None:
                    del pieces[key]
                elif isinstance(piece, (int, float)) and key in self._keys.split():
                    pieces[key] = scalar(piece)

    @cached_property
    def _private(self) -> defaultdict[Any, dict[str, Any]]:
        """For each parameter, the pieces of state that PyTorch does not have."""
        return defaultdict(dict)

    def _rule(self, group: Group) -> Rule:
        raise NotImplementedError

    def _start(self, key: str, p: Any, group: Group) -> Any:
        """A piece of state before the first step."""
        if key == _MASTER:
            return wrap(ops.zeros([0], "float32"))
        return scalar(0) if key == "step" else torch.zeros_like(p)

    def _complete(self, p: Any, group: Group) -> dict[str, Any]:
        """Makes what a parameter's state lacks, and gives all of it."""
        needed = {"step", *self._rule(group)[2]}
        for key in self._keys.split():
            if key in needed and key not in self.state[p]:
                self.state[p][key] = self._start(key, p, group)
        private = self._private[p]
        for key in (_MASTER, *needed):
            if key.startswith("_") and key not in private:
                private[key] = self._start(key, p, group)
        return {**private, **self.state.get(p, {})}

    def step(self, closure: Closure | None = None) -> Any:
        """Moves each parameter that has a gradient. Gives the loss that `closure` computes."""
        loss = None
        if closure is not None:
            with torch.enable_grad():
                loss = closure()
        # `in_dialect` would add a quarter to a small model's step.
        token = dialect_bits.set(PYTORCH)
        try:
            for group in self.param_groups:
                self._update(group)
        finally:
            dialect_bits.reset(token)
        return loss

    def _update(self, group: Group) -> None:
        rate, decay = float(group["lr"]), group.get("weight_decay", 0)
        if decay and group.get("decoupled_weight_decay"):
            shrunk = with_gradients(group["params"])
            masters = [self._complete(p, group)[_MASTER]._inner for p in shrunk]
            inner = [p._inner for p in shrunk]
            ops.optimizer_steps("SGD", inner, masters, rate * decay, [], 0, 0, inner)
            decay = 0
        self._apply(group, group["params"], self._rule(group), rate, decay)

    def _apply(self, group: Group, params: list[Any], rule: Rule, rate: float, l2: float) -> None:
        """Updates `params` in one call of the core."""
        name, settings, keys = rule
        states, private, is_counted = self.state, self._private, "step" in self._keys
        keys = (*keys, _MASTER, "step") if is_counted else (*keys, _MASTER)
        inner, pieces, counts = [], [], []
        for p in params:
            try:
                state = private[p] | states[p] if p in states else private[p]
                own = [state[key]._inner for key in keys]
            except KeyError:
                if p._inner.grad is None:
                    continue
                state = self._complete(p, group)
                own = [state[key]._inner for key in keys]
            if is_counted:
                counts.append(own.pop())
            inner.append(p._inner)
            pieces += own
        gradients = list(map(_ascent, inner)) if group["maximize"] else []
        ops.optimizer_steps(name, inner, pieces, rate, settings, 0, l2, gradients, counts)


def _ascent(parameter: Any) -> Any:
    return None if (gradient := parameter.grad) is None else -ops.detach(gradient)
