"""The limited-memory BFGS method, after Nocedal and Wright's Numerical Optimization."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan._tensor import Tensor, to_tensor
from sampan.optimizer._matching import Position, Saved, digest_of, match
from sampan.optimizer._state_dict import MASTER, Layout, State
from sampan.optimizer.optimizer import Clip, Decay, Optimizer, Parameters, widened, with_gradients


def _dot(x: Tensor, y: Tensor) -> float:
    return float(ops.dot(x, y))


def _largest(x: Tensor) -> float:
    return float(ops.vector_norm(x, math.inf))


def _change_vectors(state: dict[str, Any], change: Callable[[Tensor], Tensor]) -> None:
    """Replaces each vector of a state, all of which have an element for every weight."""
    if "d" in state:
        state.update({key: change(state[key]) for key in ("d", "prev_flat_grad")})
        state.update({key: [*map(change, state[key])] for key in ("old_yk", "old_sk")})


class _Probe(NamedTuple):
    """What is found at some distance along a line."""

    at: float
    loss: float
    gradient: Tensor
    slope: float


def _cubic_minimum(a: _Probe, b: _Probe, low: float, high: float) -> float:
    """Where, from `low` to `high`, the cubic that fits two probes is least."""
    a, b = (a, b) if a.at <= b.at else (b, a)
    try:
        bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.at - b.at)
        root = math.sqrt(bend * bend - a.slope * b.slope)
        best = b.at - (b.at - a.at) * (b.slope + root - bend) / (b.slope - a.slope + 2 * root)
    except (ValueError, ZeroDivisionError):
        best = math.nan
    return (low + high) / 2 if math.isnan(best) else min(max(best, low), high)


def _search(probe: Callable[[float], _Probe], start: _Probe, at: float, finest: float) -> _Probe:
    """A point that meets Wolfe's strong conditions: it is low enough, and flat enough."""
    tries = iter(range(25))

    def is_high(p: _Probe) -> bool:
        return p.loss > start.loss + 1e-4 * p.at * start.slope

    def is_flat(p: _Probe) -> bool:
        return abs(p.slope) <= -0.9 * start.slope

    # Reach out until such a point is passed.
    near, far = start, probe(at)
    for done in tries:
        if is_high(far) or (done > 1 and far.loss >= near.loss):
            break
        if is_flat(far):
            return far
        if far.slope >= 0:
            break
        least = far.at + 0.01 * (far.at - near.at)
        near, far = far, probe(_cubic_minimum(near, far, least, 10 * far.at))

    # Then close in on it.
    best, other = (near, far) if near.loss <= far.loss else (far, near)
    was_at_edge = False
    for _ in tries:
        low, high = sorted((best.at, other.at))
        if high - low < finest:
            break
        at, margin = _cubic_minimum(best, other, low, high), (high - low) / 10
        inside = min(max(at, low + margin), high - margin)
        was_at_edge = at != inside and low < at < high and not was_at_edge
        new = probe(at if was_at_edge else inside)
        if is_high(new) or new.loss >= best.loss:
            best, other = (best, new) if best.loss <= new.loss else (new, best)
        elif is_flat(new):
            return new
        else:
            best, other = new, best if new.slope * (other.at - best.at) >= 0 else other
    return best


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

    def _evaluate(self, closure: Callable[[], Tensor]) -> tuple[Tensor, Tensor]:
        """The loss, and all its gradients as one vector."""
        with GradMode(True):
            loss = closure()
        self.state["func_evals"] = self.state.get("func_evals", 0) + 1
        found = dict(with_gradients(self._parameters()))
        parts = [found[p] if p in found else ops.zeros_like(p) for p in self._parameters()]
        return loss, ops.concat([widened(part).flatten() for part in parts])

    def _master(self, p: Tensor) -> Tensor:
        if p not in self._masters:
            self._masters[p] = {MASTER: ops.zeros([0], "float32")}
        return self._masters[p][MASTER]

    def _point(self) -> Tensor:
        parts = [ops.read_weights(p, self._master(p)) for p in self._parameters()]
        return ops.concat([part.flatten() for part in parts])

    def _move_to(self, point: Tensor) -> None:
        parameters = self._parameters()
        for p, part in zip(parameters, point.split([p.size for p in parameters]), strict=True):
            ops.write_weights(p, self._master(p), ops.clone(part.view_as(p)))

    def _remember(self, gradient: Tensor) -> None:
        """Adds the last move to the history, if the loss curved upwards along it."""
        state = self.state
        change, move = gradient - state["prev_flat_grad"], state["d"] * state["alpha"]
        if (curvature := _dot(change, move)) > 1e-10:
            for key, new in (("old_yk", change), ("old_sk", move), ("ro", 1 / curvature)):
                state[key] = [*state[key], new][max(len(state[key]) + 1 - self.history_size, 0) :]
            state["H_diag"] = curvature / _dot(change, change)

    def _direction(self, gradient: Tensor) -> Tensor:
        """The way down under the estimated curvature, by the two-loop recursion."""
        history = list(zip(*(self.state[key] for key in ("old_yk", "old_sk", "ro")), strict=True))
        way, shares = ops.neg(gradient), []
        for change, move, weight in reversed(history):
            shares.append(_dot(move, way) * weight)
            way = way - change * shares[-1]
        way = ops.multiply(way, self.state["H_diag"])
        for change, move, weight in history:
            way = ops.add(way, move * (shares.pop() - _dot(change, way) * weight))
        return way

    @GradMode(False)
    def step(self, closure: Callable[[], Tensor]) -> Tensor:  # type: ignore[override]
        """Makes up to `max_iter` moves. `closure` clears the gradients, runs the backward pass and
        gives the loss. Returns the first loss."""
        self._resume()
        state = self.state
        budget = state.get("func_evals", 0) + self.max_eval
        first_loss, gradient = self._evaluate(closure)
        loss = float(first_loss)

        def probe(at: float) -> _Probe:
            self._move_to(origin + way * at)
            value, found = self._evaluate(closure)
            return _Probe(at, float(value), found, _dot(found, way))

        for done in range(1, self.max_iter + 1):
            if _largest(gradient) <= self.tolerance_grad:
                break
            state["n_iter"], length = state.get("n_iter", 0) + 1, self.get_lr()
            if state["n_iter"] == 1:
                state.update(old_yk=[], old_sk=[], ro=[], H_diag=1.0)
                length *= min(1, 1 / float(gradient.abs().sum()))
            else:
                self._remember(gradient)
            way = self._direction(gradient)
            state.update(d=way, alpha=length, prev_flat_grad=gradient, prev_loss=loss)
            here = _Probe(0, loss, gradient, _dot(gradient, way))
            if here.slope > -self.tolerance_change:
                break
            origin = self._point()
            if self.line_search_fn:
                length, loss, gradient, _ = _search(probe, here, length, 1e-9 / _largest(way))
            elif done < self.max_iter:
                _, loss, gradient, _ = probe(length)
            state["alpha"] = length
            self._move_to(origin + way * length)
            if (
                _largest(way) * length <= self.tolerance_change
                or abs(loss - here.loss) < self.tolerance_change
                or state["func_evals"] >= budget
            ):
                break
        return first_loss
