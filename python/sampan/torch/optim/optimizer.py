"""The base of all optimizers: groups of parameters, their settings, and their state."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any

from sampan._generated import ops
from sampan.torch import Tensor

Group = dict[str, Any]
Closure = Callable[[], Any]
#: Tensors, (name, tensor) pairs, or groups of them.
ParamsT = Iterable[Any]

#: The default of a setting that every group must give.
required = type("Required", (), {"__repr__": lambda _: "<required parameter>"})()


class Optimizer:
    """A subclass passes its settings as `defaults`, and defines `step`."""

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        self._require(
            not isinstance(params, Tensor), "params must be a list of tensors, not one", TypeError
        )
        self.defaults = defaults
        self.state: defaultdict[Any, Any] = defaultdict(dict)
        self.param_groups: list[Group] = []
        given = list(params)
        self._require(given, "the list of parameters is empty")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def _require(self, ok: object, rule: str, error: type[Exception] = ValueError) -> None:
        if not ok:
            raise error(f"{type(self).__name__}: {rule}")

    def _parameters(self) -> list[Tensor]:
        return [p for group in self.param_groups for p in group["params"]]

    def add_param_group(self, param_group: Group) -> None:
        """Trains more parameters. The settings that the group lacks come from `defaults`."""
        self._require(isinstance(param_group, dict), "a group must be a dict", TypeError)
        given = param_group["params"]
        self._require(not isinstance(given, set), "a set of parameters has no order", TypeError)
        given = [given] if isinstance(given, Tensor) else list(given)
        names = [item[0] for item in given if isinstance(item, tuple)]
        params = [item[1] if isinstance(item, tuple) else item for item in given]
        is_named_alike = all(("param_names" in g) == bool(names) for g in self.param_groups)
        self._require(
            len(names) in (0, len(params)) and is_named_alike,
            "either every parameter has a name or none has",
        )
        for p in params:
            rule = f"a parameter must be a tensor, got {type(p).__name__}"
            self._require(isinstance(p, Tensor), rule, TypeError)
            self._require(
                p.is_leaf or getattr(p, "retains_grad", False), "a parameter must be a leaf tensor"
            )
        self._require(set(params).isdisjoint(self._parameters()), "a parameter is in two groups")
        if len(set(params)) < len(params):
            warnings.warn("a parameter is twice in its group, so it moves twice", stacklevel=3)
        param_group.update({"params": params}, **{"param_names": names} if names else {})
        for name, default in self.defaults.items():
            self._require(param_group.setdefault(name, default) is not required, f"give {name}")
        self.param_groups.append(param_group)

    def step(self, closure: Any = None) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define step")

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Clears the gradients, since each backward pass adds to them."""
        inner = [p._inner for group in self.param_groups for p in group["params"]]
        ops.clear_each_gradient(inner, not set_to_none)

    def state_dict(self) -> dict[str, Any]:
        """The state and the groups, in which a number stands for each parameter."""
        numbers: dict[Any, int] = {}
        for number, p in enumerate(self._parameters()):
            numbers.setdefault(p, number)
        groups = [
            {key: value for key, value in group.items() if key != "params"}
            | {"params": [numbers[p] for p in group["params"]]}
            for group in self.param_groups
        ]
        state = {numbers[k] if isinstance(k, Tensor) else k: v for k, v in self.state.items()}
        return {"state": state, "param_groups": groups}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes the state and the settings. Parameters are matched by their order."""
        groups = deepcopy(state_dict["param_groups"])
        own, saved = ([len(g["params"]) for g in each] for each in (self.param_groups, groups))
        self._require(own == saved, f"the groups have {own} parameters, and the saved ones {saved}")
        owners: dict[Any, Tensor] = {}
        for group, present in zip(groups, self.param_groups, strict=True):
            owners.update(zip(group["params"], present["params"], strict=True))
            group["params"] = present["params"]
            if "param_names" in present:
                group.setdefault("param_names", present["param_names"])
        state: defaultdict[Any, Any] = defaultdict(dict)
        for key, value in state_dict["state"].items():
            state[owners.get(key, key)] = _fitted(value, owners[key]) if key in owners else value
        self.__setstate__({"state": state, "param_groups": groups})

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        text = ""
        for number, group in enumerate(self.param_groups):
            text += f"\nParameter Group {number}\n"
            text += "".join(f"    {key}: {group[key]}\n" for key in sorted({*group} - {"params"}))
        return f"{type(self).__name__} ({text})"


def _fitted(saved: Any, parameter: Any) -> Any:
    """Saved state in its parameter's dtype and on its device. A count of steps stays as it is."""
    if isinstance(saved, dict):
        return {k: x if k == "step" else _fitted(x, parameter) for k, x in saved.items()}
    if isinstance(saved, (list, tuple)):
        return type(saved)(_fitted(x, parameter) for x in saved)
    if isinstance(saved, Tensor):
        tensor: Any = saved
        return tensor.to(parameter if parameter.is_floating_point() else parameter.device)
    return saved
