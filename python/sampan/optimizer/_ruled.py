from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import setting_of
from sampan.optimizer._matching import Saved, UncertainMatch, match
from sampan.optimizer._state_dict import MASTER, Layout, State
from sampan.optimizer.optimizer import Group, Optimizer, Pairs, widened, with_gradients
from sampan.regularizer import L1Decay, L2Decay


class RuledOptimizer(Optimizer):
    """An optimizer whose update is one of the core's rules."""

    def _follow(self, rule: str, multi_precision: bool = False, **settings: Any) -> None:
        self._rule = rule
        self._settings = {name: settings[name] for name, _ in ops.optimizer_settings(rule)}
        self._layout = Layout(self._name, multi_precision)
        #: Made at a parameter's first step, as in Paddle.
        self._states: dict[Tensor, State] = {}
        #: A loaded state is matched again at the next step, since weights may be loaded after it.
        self._loaded: list[Saved] = []
        for group in self._groups():
            ops.check_optimizer(rule, list(self._settings_of(group).values()))

    def _settings_of(self, group: Group) -> dict[str, Any]:
        return {name: group.get(name, default) for name, default in self._settings.items()}

    def _tailor(
        self, parameter: Tensor, rate: float, settings: dict[str, Any], group: Group
    ) -> tuple[float, dict[str, Any]]:
        """The rate and the settings for one parameter, from those of its group."""
        return rate, settings

    def _update(self, pairs: Pairs, group: Group) -> None:
        if self._loaded:
            self._resume()
        shared_rate, shared = self.get_lr(), self._settings_of(group)
        # Parameters that are treated alike share one call, and usually all are.
        alike: list[tuple[Any, list[Tensor], list[Tensor], list[Tensor | None]]] = []
        for p, gradient in pairs:
            if (state := self._states.get(p)) is None:
                if gradient is None and not with_gradients([p]):
                    continue
                state = self._states[p] = self._fresh_state(p, group)
                self._layout.keys(p, state)
            factor = setting_of(p, "optimize_attr", {}).get("learning_rate", 1.0)
            l1, l2, gradient = self._penalty(p, gradient)
            treatment = (*self._tailor(p, shared_rate * factor, shared, group), l1, l2)
            if not alike or alike[-1][0] != treatment:
                alike.append((treatment, [], [], []))
            _, parameters, states, gradients = alike[-1]
            parameters.append(p)
            states += state.values()
            gradients.append(gradient)
        for (rate, settings, l1, l2), parameters, states, gradients in alike:
            values = list(settings.values())
            ops.optimizer_steps(self._rule, parameters, states, rate, values, l1, l2, gradients)

    def _penalty(self, p: Tensor, gradient: Tensor | None) -> tuple[float, float, Tensor | None]:
        """The L1 and L2 coefficients, and the gradient with that of any other penalty."""
        regularizer = setting_of(p, "regularizer", None) or self.regularization
        if type(regularizer) is L1Decay:
            return regularizer._coeff, 0, gradient
        if type(regularizer) is L2Decay:
            return 0, regularizer._coeff, gradient
        if regularizer is not None and (g := p.grad if gradient is None else gradient) is not None:
            with GradMode(False):
                g = widened(g)
                return 0, 0, g + regularizer(widened(p), g, None)
        return 0, 0, gradient

    def _fresh_state(self, parameter: Tensor, group: Group) -> State:
        settings = list(self._settings_of(group).values())
        return dict(ops.optimizer_state(self._rule, parameter, self.get_lr(), settings))

    def _owners(self) -> list[Tensor]:
        """The parameters, and any others that `apply_gradients` was given."""
        return list(dict.fromkeys([*self._parameters(), *self._states]))

    def _restored(self, loaded: list[Saved]) -> dict[Tensor, State]:
        """The state that `loaded` gives each parameter. Raises unless all of it fits."""
        homes = {p: group for group in self._groups() for p in group["params"]}
        states = {}
        for p, saved in match(loaded, self._owners()).items():
            states[p] = state = self._fresh_state(p, homes.get(p, self._groups()[0]))
            if odd := (state.keys() ^ saved.tensors.keys()) - {MASTER}:
                raise AssertionError(
                    f"set_state_dict: {self._rule} and the state of {saved.name!r} must keep the "
                    f"same pieces, but only one has {', '.join(sorted(odd))}"
                )
            for piece, tensor in saved.tensors.items():
                shape = list((p if piece == MASTER else state[piece]).shape)
                if tensor.shape != shape:
                    raise AssertionError(
                        f"set_state_dict: the {piece} of {saved.name!r} must have the shape "
                        f"{shape}, got {list(tensor.shape)}"
                    )
                state[piece] = tensor.astype(state[piece].dtype)
        return states

    def _resume(self) -> None:
        self._states, self._loaded = self._restored(self._loaded), []
        for p, state in self._states.items():
            self._layout.keys(p, state)

    def state_dict(self) -> dict[str, Any]:
        if self._loaded:
            self._resume()
        return self._layout.write(self._owners(), self._states) | super().state_dict()

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        probe = ops.zeros([0], "float32")
        pieces = [piece for group in self._groups() for piece in self._fresh_state(probe, group)]
        loaded = self._layout.read(state_dict, list(dict.fromkeys(pieces)))
        try:
            states = self._restored(loaded)
        except UncertainMatch:
            # Weights that are yet to be loaded may settle it, if there is no state to lose.
            if self._states:
                raise
            states = {}
        super().set_state_dict(state_dict)
        self._states, self._loaded = states, loaded
