"""The functions that run when the gradients of a module's inputs are ready."""

from collections.abc import Callable
from typing import Any

from sampan._generated import ops
from sampan._tensor.collector import GraphCallback
from sampan.nn.layer._hooks import Hook, call_with_hooks
from sampan.torch._lifting import unwrap, wrap
from sampan.torch._tensor import Tensor

Gradients = tuple[Any, ...]


def _needs_gradient(value: object) -> bool:
    return isinstance(value, Tensor) and value.requires_grad


def _watched(values: tuple[Any, ...], watch: Callable[[Gradients], Gradients]) -> tuple[Any, ...]:
    """The same values, whose gradients pass through `watch` together."""
    places = [i for i, value in enumerate(values) if _needs_gradient(value)]
    if not places:
        return values

    def spread(found: list[Any], others: tuple[Any, ...]) -> tuple[Any, ...]:
        by_place = dict(zip(places, wrap(found), strict=True))
        return tuple(by_place.get(i, other) for i, other in enumerate(others))

    def backward(grads: list[Any], _: object) -> list[Any]:
        passed = watch(spread(grads, (None,) * count))
        return [unwrap(passed[i]) for i in places]

    count, rule = len(values), GraphCallback(backward)
    tensors = [values[i]._inner for i in places]
    views = [ops.detach(x) for x in tensors]
    recorded = ops.record_custom("BackwardHookFunction", tensors, views, [], rule, False)
    rule.kept_by(recorded[0])
    return spread(recorded, values)


def call_with_backward_hooks(module: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    hooks = [hook.function for hook in module._backward_hooks.values()]
    count, has_inputs = 0, False
    grad_output: Gradients = ()

    def watch_inputs(_: object, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        nonlocal count, has_inputs
        count, has_inputs = len(inputs), any(map(_needs_gradient, inputs))
        return _watched(inputs, at_inputs)

    def at_inputs(grad_input: Gradients) -> Gradients:
        for hook in hooks:
            if (changed := hook(module, grad_input, grad_output)) is not None:
                if len(changed) != count:
                    raise RuntimeError(f"a hook must give {count} gradients, got {len(changed)}")
                grad_input = changed
        return grad_input

    def at_outputs(grads: Gradients) -> Gradients:
        nonlocal grad_output
        grad_output = grads
        if not has_inputs:
            at_inputs((None,) * count)
        return grads

    result = call_with_hooks(module, args, kwargs, Hook(watch_inputs))
    if type(result) is tuple:
        return _watched(result, at_outputs)
    return _watched((result,), at_outputs)[0]
