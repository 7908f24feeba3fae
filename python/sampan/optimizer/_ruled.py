from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from sampan._generated import ops
from sampan._grad_mode import GradMode
from sampan._tensor import Tensor, to_tensor
from sampan.optimizer.optimizer import Group, Optimizer, Pairs, with_gradients
from sampan.regularizer import L1Decay, L2Decay
from sampan.utils import unique_name


def _stem(key: str) -> str:
    """A key without its last number, which only counts the optimizers that a parameter has had."""
    return key.rpartition("_")[0]


class RuledOptimizer(Optimizer):
    """An optimizer whose update is one of the core's rules."""

    def _follow(self, rule: str, multi_precision: bool = False, **settings: Any) -> None:
        self._rule = rule
        self._settings = {name: settings[name] for name, _ in ops.optimizer_settings(rule)}
        #: Made at a parameter's first step, as in Paddle.
        self._states: dict[Tensor, list[Tensor]] = {}
        #: Loaded state that no parameter has claimed yet, by stem.
        self._loaded: dict[str, Tensor] = {}
        for group in self._groups():
            ops.check_optimizer(rule, list(self._settings_of(group).values()))
        if multi_precision and any(p.itemsize == 2 for p in self._parameters()):
            raise NotImplementedError(
                f"{rule}: float32 copies of 16-bit parameters are not kept; train in float32"
            )

    def _settings_of(self, group: Group) -> dict[str, Any]:
        return {name: group.get(name, usual) for name, usual in self._settings.items()}

    def _tailor(
        self, parameter: Tensor, rate: float, settings: dict[str, Any], group: Group
    ) -> tuple[float, dict[str, Any]]:
        """The rate and the settings for one parameter, from those of its group."""
        return rate, settings

    def _update(self, pairs: Pairs, group: Group) -> None:
        shared_rate, shared = self.get_lr(), self._settings_of(group)
        new = with_gradients(p for p, g in pairs if g is None and p not in self._states)
        for p, g in new + pairs:
            if g is not None and p not in self._states:
                self._start(p, shared_rate, list(shared.values()))

        # Parameters that are treated alike share one call, and usually all are.
        alike: list[tuple[Any, list[Tensor], list[Tensor], list[Tensor | None]]] = []
        for p, gradient in pairs:
            if (state := self._states.get(p)) is None:
                continue
            factor = getattr(p, "optimize_attr", {}).get("learning_rate", 1.0)
            l1, l2, gradient = self._penalty(p, gradient)
            treatment = (*self._tailor(p, shared_rate * factor, shared, group), l1, l2)
            if not alike or alike[-1][0] != treatment:
                alike.append((treatment, [], [], []))
            _, parameters, states, gradients = alike[-1]
            parameters.append(p)
            states += state
            gradients.append(gradient)
        for (rate, settings, l1, l2), parameters, states, gradients in alike:
            values = list(settings.values())
            ops.optimizer_steps(self._rule, parameters, states, rate, values, l1, l2, gradients)

    def _penalty(self, p: Tensor, gradient: Tensor | None) -> tuple[float, float, Tensor | None]:
        """The L1 and L2 coefficients, and the gradient with that of any other penalty."""
        regularizer = getattr(p, "regularizer", None) or self.regularization
        if type(regularizer) is L1Decay:
            return regularizer._coeff, 0, gradient
        if type(regularizer) is L2Decay:
            return 0, regularizer._coeff, gradient
        if regularizer is not None and (g := p.grad if gradient is None else gradient) is not None:
            with GradMode(False):
                return 0, 0, g + regularizer(p, g, None)
        return 0, 0, gradient

    def _start(self, parameter: Tensor, rate: float, settings: list[Any]) -> None:
        named = dict(ops.optimizer_state(self._rule, parameter, rate, settings))
        state = list(named.values())
        owner = f"{parameter.name}_{self._name}" if self._name else parameter.name
        stems = [f"{owner}_{name}" for name in named]
        if self._loaded:
            for tensor, saved in self._matches(state, stems, self._loaded):
                ops.set_value(tensor, saved)
        for tensor, stem in zip(state, stems, strict=True):
            self._loaded.pop(stem, None)
            tensor.name = unique_name.generate(stem)
        self._states[parameter] = state

    def _matches(
        self, state: list[Tensor], stems: list[str], loaded: dict[str, Tensor]
    ) -> list[tuple[Tensor, Tensor]]:
        """Pairs each tensor with its saved value. Raises unless all have one that fits."""
        pairs = []
        for tensor, stem in zip(state, stems, strict=True):
            if stem not in loaded:
                raise AssertionError(
                    f"{self._rule}: the loaded state has no '{stem}_0', but has keys such as "
                    f"{next((x.name for x in loaded.values()), None)!r}. Parameters are numbered "
                    "as they are made, so build the network under paddle.utils.unique_name.guard()"
                )
            if loaded[stem].shape != tensor.shape:
                raise AssertionError(
                    f"{self._rule}: the loaded '{stem}_0' must have the shape "
                    f"{list(tensor.shape)}, got {list(loaded[stem].shape)}"
                )
            pairs.append((tensor, loaded[stem].astype(tensor.dtype)))
        return pairs

    def _tensors(self) -> list[Tensor]:
        """In Paddle's order: the first piece of each parameter's state, then the second."""
        return [x for row in zip_longest(*self._states.values()) for x in row if x is not None]

    def state_dict(self) -> dict[str, Any]:
        tensors = (*self._tensors(), *self._loaded.values())
        return {x.name: x for x in tensors} | super().state_dict()

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        loaded = {}
        for key, value in state_dict.items():
            if not isinstance(value, dict):
                loaded[_stem(key)] = copy = to_tensor(value)
                copy.name = key
        held = self._tensors()
        stems = [_stem(x.name) for x in held]
        matches = self._matches(held, stems, loaded)
        super().set_state_dict(state_dict)
        for (tensor, saved), stem in zip(matches, stems, strict=True):
            ops.set_value(tensor, saved)
            loaded.pop(stem, None)
        self._loaded = loaded
