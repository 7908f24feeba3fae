"""The graph of the ops that led to a tensor."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sampan._notebook.recorder import MAX_STEPS, State, Step, few_values, steps_in
from sampan._notebook.variables import tensor_in
from sampan._tensor import Tensor

_MAX_NODES = 100
#: Stands for ops that went unrecorded.
_GAP = "…"


def subject(value: object) -> Tensor:
    if (tensor := tensor_in(value)) is None:
        raise TypeError(f"show_graph: expected a tensor, got {type(value).__name__}")
    return tensor


def _number(number: complex) -> str:
    return str(number) if isinstance(number, int) else f"{number:.4g}"


def _written(shape: list[int], values: list[Any] | None) -> str:
    if not values:
        return f"shape {shape}"[:200]
    if len(values) == 1:
        return _number(values[0])
    words = [_number(value) for value in values]
    for size in reversed(shape):
        words = [f"[{', '.join(words[i : i + size])}]" for i in range(0, len(words), size)]
    return words[0]


def _gradient(step: Step) -> str | None:
    # A leaf's gradient is the one that the learner would see, summed or cleared as it may be.
    leaf = step.tensor() if step.state.tracked and not step.has_history else None
    if leaf is not None and State.of(leaf) == step.state:
        step.note_gradient(leaf.grad)
    return _written(step.shape, step.gradient) if step.has_gradient else None


def _operands(step: Step) -> list[Step | complex]:
    """Numbers count where a tensor could have stood, but not as axes or options."""
    found: list[Step | complex] = []
    for name, value in step.arguments.items():
        is_operand = step.op is not None and step.op.parameters[name] == "Operand"
        is_number = isinstance(value, (int, float, complex))
        found += [value] if is_operand and is_number else steps_in(value)
    return found


def graph_of(last: Step, names: Mapping[int, str]) -> dict[str, object]:
    if last.has_history and not last.op:
        raise RuntimeError(
            "show_graph: the ops that made this tensor were not recorded. Only about the first "
            f"{MAX_STEPS} of each cell are, so compute it again in a cell of its own"
        )
    nodes: list[dict[str, object]] = []

    def add(op: str, name: str, value: str, grad: str | None, tracked: bool, to: list[int]) -> int:
        if len(nodes) == _MAX_NODES or len(to) > _MAX_NODES:
            raise ValueError(f"show_graph: the graph has more than {_MAX_NODES} nodes")
        described = {"op": op[:200], "name": name, "value": value, "grad": grad}
        nodes.append({**described, "tracked": tracked, "inputs": to})
        return len(nodes) - 1

    @cache
    def meets_gradients(step: Step) -> bool:
        return step.state.tracked or any(map(meets_gradients, step.inputs))

    @cache
    def place(step: Step) -> int:
        name = step.name(names)
        # How the data were prepared is beside the point of a graph of gradients.
        is_data = name and meets_gradients(last) and not meets_gradients(step)
        op = "" if is_data else step.label or (_GAP if step.has_history else "")
        inputs = [
            place(x) if isinstance(x, Step) else add("", "", _number(x), None, False, [])
            for x in (_operands(step) if op else ())
        ]
        is_kept = isinstance(step.state.contents, bytes)
        value = _written(step.shape, few_values(step.state.tensor()) if is_kept else None)
        return add(op, name, value, _gradient(step), step.state.tracked, inputs)

    place(last)
    return {"kind": "graph", "nodes": nodes}
