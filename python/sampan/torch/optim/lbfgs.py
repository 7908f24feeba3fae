"""The limited-memory BFGS method. This class holds the history, and the core takes the steps."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from sampan._generated import ops
from sampan.torch._lifting import in_dialect, unwrap, wrap
from sampan.torch.optim.optimizer import Optimizer, ParamsT

_COUNTS = ("func_evals", "n_iter")
#: The core's name for each piece of the history.
_NAMES = {"t": "alpha", "old_dirs": "old_yk", "old_stps": "old_sk"} | {
    key: key for key in (*_COUNTS, "d", "ro", "H_diag", "prev_flat_grad", "prev_loss")
}
_OPTIONS = (
    *("max_iter", "max_eval", "tolerance_grad", "tolerance_change", "history_size"),
    "line_search_fn",
)


class LBFGS(Optimizer):
    """Estimates curvature from the last `history_size` moves. Its `step` takes a closure."""

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
        *,
        maximize: bool = False,
    ) -> None:
        self._require(lr >= 0, f"lr must not be negative, got {lr}")
        rule = "maximize must be False; negate the loss instead"
        self._require(not maximize, rule, NotImplementedError)
        max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        given = locals()
        names = ("lr", *_OPTIONS, "maximize")
        super().__init__(params, {name: given[name] for name in names})
        self._require(len(self.param_groups) == 1, "all parameters move together, in one group")

    @cached_property
    def _masters(self) -> list[Any]:
        return [ops.zeros([0], "float32") for _ in self.param_groups[0]["params"]]

    def step(self, closure: Any) -> Any:  # type: ignore[override]
        """Makes up to `max_iter` moves. `closure` clears the gradients, runs the backward pass and
        gives the loss. Returns the first loss."""
        (group,) = self.param_groups
        state = self.state[group["params"][0]]
        losses: list[Any] = []

        def evaluate() -> float:
            loss = closure()
            if not losses:
                losses.append(loss)
            return float(unwrap(loss))

        known = _NAMES if state.get("d") is not None else {"func_evals": "func_evals"}
        before = [(name, unwrap(state[key])) for key, name in known.items() if key in state]
        settings: list[Any] = [float(group["lr"]), *(group[name] for name in _OPTIONS)]
        with in_dialect():
            history = dict(
                ops.lbfgs_step(unwrap(group["params"]), self._masters, evaluate, before, *settings)
            )
        state.update({key: int(history.pop(key, 0)) for key in _COUNTS})
        state.update({key: wrap(history[name]) for key, name in _NAMES.items() if name in history})
        return losses[0]
