"""Follows each element of a tensor back through a chain of ops, to the learner's own tensors."""

from collections.abc import Mapping

from sampan._notebook.grids import grid_of
from sampan._notebook.recorder import State, Step
from sampan._notebook.rules import trace

_MAX_INPUTS, _MAX_OPS = 6, 100
#: The links of a picture, and those that may be visited on the way to it.
_MAX_LINKS, _MAX_WORK = 100_000, 500_000


def provenance(result: Step, names: Mapping[int, str]) -> dict[str, object]:
    """The `ops` and `inputs` of the picture, or nothing."""
    pending = {result: [{i} for i in range(result.size)]}
    inputs: dict[Step, list[set[int]]] = {}
    passed: list[str] = []
    #: The order in which the learner wrote the operands.
    places: dict[Step, tuple[int, ...]] = {result: ()}
    work = 0
    while pending:
        # Taking the latest first, all that use a step are done before it is.
        step = max(pending, key=lambda step: step.serial)
        reached = pending.pop(step)
        # What an earlier cell made was a variable, even if its name has since been taken.
        is_input = step is not result and (step.name(names) or step.cell != result.cell)
        if is_input or (traced := trace(step)) is None:
            inputs[step] = reached
            continue
        passed.append(step.label)
        for operand, links in traced:
            work += sum(1 + len(links[i]) for elements in reached for i in elements)
            if work > _MAX_WORK:
                return {}
            place = (*places[step], step.inputs.index(operand))
            places[operand] = min(places.get(operand, place), place)
            made = pending.setdefault(operand, [set() for _ in reached])
            for sources, elements in zip(made, reached, strict=True):
                sources.update(*(links[i] for i in elements))

    count = sum(len(sources) for made in inputs.values() for sources in made)
    if not 0 < len(passed) <= _MAX_OPS or len(inputs) > _MAX_INPUTS or count > _MAX_LINKS:
        return {}
    if any((x := step.tensor()) is not None and State.of(x) != step.state for step in inputs):
        return {}
    described = [
        {
            "name": step.name(names),
            "grid": grid_of(step.state.tensor()) | {"shape": step.shape},
            "made": [sorted(sources) for sources in inputs[step]],
        }
        for step in sorted(inputs, key=places.__getitem__)
    ]
    return {"ops": passed[::-1], "inputs": described}
