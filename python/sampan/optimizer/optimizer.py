"""What all optimizers share: their parameters, their learning rate and the course of a step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.optimizer.lr import LambdaDecay, LRScheduler
from sampan.regularizer import L2Decay, WeightDecayRegularizer

if TYPE_CHECKING:
    from sampan.nn.clip import ClipGradBase

Group: TypeAlias = dict[str, Any]
Rate: TypeAlias = float | LRScheduler
Parameters: TypeAlias = Iterable[Tensor] | Iterable[Group] | None
Decay: TypeAlias = float | WeightDecayRegularizer | None
Clip: TypeAlias = "ClipGradBase | None"
#: Parameters, each with the gradient to use, or with None for its own.
Pairs: TypeAlias = list[tuple[Tensor, Any]]

#: Keys that look like settings of a group. Any other unknown key is the program's own label.
_NOT_IN_GROUPS = {
    "lr": "its 'learning_rate' multiplies the optimizer's",
    "betas": "give 'beta1' and 'beta2'",
    "eps": "give 'epsilon'",
    **dict.fromkeys(
        ("lr_ratio", "apply_decay_param_fun", "etas", "learning_rate_range"),
        "give it to the optimizer",
    ),
}


def with_gradients(parameters: Iterable[Tensor]) -> Pairs:
    return [(p, g) for p in parameters if not p.stop_gradient and (g := p.grad) is not None]


def widened(x: Tensor) -> Tensor:
    """`x` in at least 32 bits, under its own name."""
    if x.itemsize != 2:
        return x
    wide = ops.astype(ops.detach(x), "float32")
    wide.name = x.name
    return wide


class Optimizer:
    """Changes parameters by their gradients. A subclass defines `step`.

    `parameters` may also be groups: dicts with "params", and with settings for those alone. A
    group's "learning_rate" multiplies the optimizer's.
    """

    def __init__(
        self,
        learning_rate: Rate,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        if parameters is None:
            raise AttributeError(
                f"{self._kind}: give the tensors to train, as parameters=net.parameters()"
            )
        if isinstance(parameters, (Tensor, dict)):
            raise TypeError(f"{self._kind}: parameters must be a list of tensors or of groups")
        if not isinstance(learning_rate, (Real, LRScheduler)):
            raise TypeError(
                f"{self._kind}: learning_rate must be a number or a schedule, got {learning_rate!r}"
            )
        self._learning_rate: Rate = (
            learning_rate if isinstance(learning_rate, LRScheduler) else float(learning_rate)
        )
        self.regularization = self._as_regularizer(weight_decay)
        self._grad_clip, self._name = self._as_clip(grad_clip), name
        given: list[Any] = list(parameters)
        self._is_grouped = bool(given) and isinstance(given[0], dict)
        self._parameter_list: list[Any] = given if self._is_grouped else self._as_tensors(given)
        self._param_groups: list[Any] = [] if self._is_grouped else self._parameter_list
        for group in given if self._is_grouped else ():
            self._add_param_group(dict(group))

    @property
    def _kind(self) -> str:
        return type(self).__name__

    def _as_tensors(self, parameters: list[Any]) -> list[Tensor]:
        for p in parameters:
            if not isinstance(p, Tensor):
                raise TypeError(f"{self._kind}: a parameter must be a tensor, got {type(p)}")
        return list(dict.fromkeys(parameters))

    def _as_regularizer(self, decay: Any) -> Any:
        return decay if decay is None or callable(decay) else L2Decay(decay)

    def _as_clip(self, clip: Any) -> Any:
        if clip is not None and not hasattr(clip, "_dygraph_clip"):
            raise TypeError(f"{self._kind}: grad_clip must be an nn.ClipGradBy…, got {clip!r}")
        return clip

    def _add_param_group(self, group: Group) -> None:
        if "params" not in group:
            raise AssertionError(f"{self._kind}: a group needs 'params', got {list(group)}")
        for key in group.keys() & _NOT_IN_GROUPS:
            raise ValueError(f"{self._kind}: a group takes no {key!r}; {_NOT_IN_GROUPS[key]}")
        given = group["params"]
        if isinstance(given, set):
            raise TypeError(f"{self._kind}: a group's params must be in order, got a set")
        group["params"] = self._as_tensors([given] if isinstance(given, Tensor) else list(given))
        if not set(self._parameters()).isdisjoint(group["params"]):
            raise ValueError(f"{self._kind}: a parameter is in more than one group")
        self._as_clip(group.setdefault("grad_clip", self._grad_clip))
        # As in Paddle, a group writes its settings over those of its parameters' ParamAttr.
        for p in group["params"]:
            p.optimize_attr = {"learning_rate": group.get("learning_rate", 1.0)}
        self._regularize(group)
        self._param_groups.append(group)

    def _regularize(self, group: Group) -> None:
        regularizer = self._as_regularizer(group.setdefault("weight_decay", self.regularization))
        for p in group["params"]:
            p.regularizer = regularizer

    def _groups(self) -> list[Group]:
        if self._is_grouped:
            return self._param_groups
        return [{"params": self._param_groups, "grad_clip": self._grad_clip}]

    def _parameters(self) -> list[Tensor]:
        return [p for group in self._groups() for p in group["params"]]

    def get_lr(self) -> float:
        rate = self._learning_rate
        return rate() if isinstance(rate, LRScheduler) else rate

    def set_lr(self, value: float) -> None:
        if not isinstance(value, Real):
            raise TypeError(f"set_lr: the rate must be a number, got {value!r}")
        if isinstance(self._learning_rate, LRScheduler):
            raise RuntimeError("set_lr: a schedule sets this optimizer's rate")
        self._learning_rate = float(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        if not isinstance(scheduler, LRScheduler):
            raise TypeError(f"set_lr_scheduler: it takes an LRScheduler, got {scheduler!r}")
        self._learning_rate = scheduler

    def step(self) -> Any:
        """Updates each parameter that has a gradient."""
        if not self._param_groups:
            raise IndexError(f"{self._kind}: the list of parameters is empty")
        for group in self._groups():
            # The core finds a gradient itself, which spares two calls for each parameter.
            own = group["grad_clip"] is None
            parameters = group["params"]
            self._apply(
                [(p, None) for p in parameters] if own else with_gradients(parameters), group
            )

    def _apply(self, pairs: Pairs, group: Group) -> None:
        clip = group["grad_clip"]
        self._update(pairs if clip is None else clip([(p, widened(g)) for p, g in pairs]), group)

    def _update(self, pairs: Pairs, group: Group) -> None:
        raise NotImplementedError(f"{self._kind} must define step")

    def backward(
        self,
        loss: Tensor,
        startup_program: None = None,
        parameters: Iterable[Tensor] | None = None,
        no_grad_set: Iterable[Tensor | str] | None = None,
    ) -> Pairs:
        """Pairs the parameters with the gradients that `loss.backward()` has left."""
        skipped = set(no_grad_set or ())
        pairs = with_gradients(parameters or self._parameters())
        return [(p, g) for p, g in pairs if not skipped or skipped.isdisjoint((p, p.name))]

    def apply_gradients(self, params_grads: Iterable[tuple[Tensor, Tensor | None]]) -> list[Any]:
        """Takes a step with these gradients."""
        groups = self._groups()
        homes = {p: i for i, group in enumerate(groups) for p in group["params"]}
        pairs = [(p, g) for p, g in params_grads if g is not None]
        for i, group in enumerate(groups):
            self._apply([(p, g) for p, g in pairs if homes.get(p, 0) == i], group)
        return []

    def minimize(
        self,
        loss: Tensor,
        startup_program: None = None,
        parameters: Iterable[Tensor] | None = None,
        no_grad_set: Iterable[Tensor | str] | None = None,
    ) -> tuple[list[Any], Pairs]:
        """Takes a step, after `loss.backward()`."""
        if not isinstance(loss, Tensor):
            raise AssertionError(f"minimize: the loss must be a tensor, got {loss!r}")
        pairs = self.backward(loss, startup_program, parameters, no_grad_set)
        return self.apply_gradients(pairs), pairs

    def clear_grad(self, set_to_zero: bool = True) -> None:
        """Clears the gradients, since each backward pass adds to them."""
        ops.clear_each_gradient(self._parameters(), set_to_zero)

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        self.clear_grad(set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_grad(not set_to_none)

    def state_dict(self) -> dict[str, Any]:
        """All that `set_state_dict` needs to resume training."""
        rate = self._learning_rate
        return {"LR_Scheduler": rate.state_dict()} if isinstance(rate, LRScheduler) else {}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        rate = self._learning_rate
        if not isinstance(rate, LRScheduler):
            return
        if "LR_Scheduler" in state_dict:
            rate.set_state_dict(state_dict["LR_Scheduler"])
        elif not isinstance(rate, LambdaDecay):
            raise AssertionError("set_state_dict: the state has no 'LR_Scheduler' for the schedule")

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.set_state_dict(state_dict)
