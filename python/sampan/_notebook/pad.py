"""The pad on which a learner draws a digit for a network to read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sampan._functions.grad_mode import no_grad
from sampan._generated import ops
from sampan._notebook.grids import flat_values
from sampan._notebook.variables import tensor_in
from sampan._tensor import Tensor

_SIDE, _CLASSES = 28, 10
#: How far from 1 the sum of probabilities may be, in the narrowest dtype.
_SLACK = 0.02


def caption(function: object) -> str:
    if not callable(function):
        raise TypeError(f"draw_pad: expected a function, got {type(function).__name__}")
    return "<a pad to draw on, in Sampan's notebook>"


def _probabilities(result: Any) -> list[float]:
    wanted = f"the function must return {_CLASSES} probabilities"
    if (tensor := tensor_in(result)) is None:
        if not isinstance(result, (list, tuple)) and not hasattr(result, "__array__"):
            raise TypeError(f"{wanted}, got {type(result).__name__}")
        tensor = ops.to_tensor(result, "float64")
    if [size for size in ops.shape_of(tensor) if size != 1] != [_CLASSES]:
        raise ValueError(f"{wanted}, got the shape {ops.shape_of(tensor)}")
    scores = [float(score) for score in flat_values(tensor)]
    if not (all(0 <= score <= 1 for score in scores) and abs(sum(scores) - 1) <= _SLACK):
        found = (
            f"numbers from {min(scores):.3g} to {max(scores):.3g} that add up to {sum(scores):.3g}"
        )
        raise ValueError(f"{wanted}, got {found}. softmax turns scores into probabilities")
    return scores


def guess(
    source: str, pixels: Sequence[float], pads: Mapping[str, Callable[[Tensor], object]]
) -> dict[str, object] | None:
    if source not in pads:
        return None
    try:
        with no_grad():
            drawing = ops.reshape(ops.to_tensor(pixels, "float32"), [_SIDE, _SIDE])
            return {"scores": _probabilities(pads[source](drawing))}
    except (Exception, SystemExit) as error:
        return {"error": f"{type(error).__name__}: {error}"}
