"""The limited-memory BFGS method. This class holds the history, and the core takes the steps."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor, to_tensor
from sampan.optimizer._matching import Position, Saved, digest_of, match
from sampan.optimizer._state_dict import MASTER, Layout, State
from sampan.optimizer.optimizer import Clip, Decay, Optimizer, Parameters, widened

#: What the core reads of a state. Paddle's has more, which the next step does not depend on.
_HISTORY = {
    *("func_evals", "n_iter", "d", "alpha", "prev_flat_grad", "prev_loss"),
    *("old_yk", "old_sk", "ro", "H_diag"),
}


def _change_vectors(state: dict[str, Any], change: Callable[[Tensor], Tensor]) -> None:
    """Replaces each vector of a state, all of which have an element for every weight."""
    if "d" in state:
        state.update({key: change(state[key]) for key in ("d", "prev_flat_grad")})
        state.update({key: [*map(change, state[key])] for key in ("old_yk", "old_sk")})


class LBFGS(Optimizer):
    """Estimates curvature from the last `history_size` moves. Its `step` takes a closure."""

    def __init__(
        self,
        learning_rate: float = 1.0,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        if any(g.get("weight_decay", weight_decay) or g["grad_clip"] for g in self._groups()):
            raise NotImplementedError(
                "LBFGS: it needs the true gradient of the loss, so it takes no weight_decay or "
                "grad_clip; add a penalty to the loss instead"
            )
        if any(g.get("learning_rate", 1) != 1 for g in self._groups()):
            raise NotImplementedError("LBFGS: all parameters move at one rate, so a group has none")
        if line_search_fn not in (None, "strong_wolfe"):
            raise RuntimeError(
                f"LBFGS: the only line search is 'strong_wolfe', got {line_search_fn!r}"
            )
        self.max_iter, self.max_eval = max_iter, max_iter * 5 // 4 if max_eval is None else max_eval
        self.tolerance_grad, self.tolerance_change = tolerance_grad, tolerance_change
        self.history_size, self.line_search_fn = history_size, line_search_fn
        self.state: dict[str, Any] = {}
        self._masters: dict[Tensor, State] = {}
        self._layout = Layout(None, multi_precision=False)
        #: The parameters that a loaded history spans, until a step has matched them.
        self._loaded: list[Saved] = []

    def state_dict(self) -> dict[str, Any]:
        self._resume()
        parameters, state = self._parameters(), dict(self.state)
        if "d" in state:
            state["parameters"] = [(p.name, ops.shape_of(p), digest_of(p)) for p in parameters]
        masters = self._layout.write(parameters, self._masters)
        return {"state": state} | masters | super().state_dict()

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if "state" not in state_dict:
            raise AssertionError("set_state_dict: the state is that of another kind of optimizer")
        state, parameters = dict(state_dict["state"]), self._parameters()
        size = sum(p.size for p in parameters)
        if "d" in state and state["d"].size != size:
            raise AssertionError(
                f"set_state_dict: the state is that of {state['d'].size} weights, got {size}"
            )
        _change_vectors(state, lambda vector: widened(to_tensor(vector)))
        spanned = state.pop("parameters", [])
        loaded = [
            Saved(name, name, shape, Position(at, len(spanned)), digest)
            for at, (name, shape, digest) in enumerate(spanned)
        ]
        for master in self._layout.read(state_dict, [MASTER]):
            if master.position and loaded:
                loaded[master.position.at].tensors = master.tensors
        super().set_state_dict(state_dict)
        self.state, self._masters, self._loaded = state, {}, loaded

    def _resume(self) -> None:
        """Lays the vectors of a loaded history out in the order of this optimizer's parameters."""
        if not self._loaded:
            return
        matches = match(self._loaded, self._parameters())
        sizes = [math.prod(each.shape) for each in self._loaded]

        def reordered(vector: Tensor) -> Tensor:
            parts = dict(zip(self._loaded, vector.split(sizes), strict=True))
            return ops.concat([parts[matches[p]] for p in self._parameters()])

        _change_vectors(self.state, reordered)
        self._masters = {p: each.tensors for p, each in matches.items() if each.tensors}
        self._loaded = []

    def minimize(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("LBFGS: it evaluates the loss many times; call step(closure)")

    def step(self, closure: Callable[[], Tensor]) -> Tensor:  # type: ignore[override]
        """Makes up to `max_iter` moves. `closure` clears the gradients, runs the backward pass and
        gives the loss. Returns the first loss."""
        self._resume()
        parameters = self._parameters()
        losses: list[Tensor] = []
        for p in parameters:
            if p not in self._masters:
                self._masters[p] = {MASTER: ops.zeros([0], "float32")}

        def evaluate() -> float:
            loss = closure()
            if not losses:
                losses.append(loss)
            return float(loss)

        known = _HISTORY if "d" in self.state else {"func_evals"}
        masters = [self._masters[p][MASTER] for p in parameters]
        before = [entry for entry in self.state.items() if entry[0] in known]
        limits = self.max_iter, self.max_eval, self.tolerance_grad, self.tolerance_change
        settings = self.get_lr(), *limits, self.history_size, self.line_search_fn
        history = ops.lbfgs_step(parameters, masters, evaluate, before, *settings)
        self.state.update((k, int(v) if k in ("func_evals", "n_iter") else v) for k, v in history)
        return losses[0]
