"""Backward passes, by PyTorch's rules for their arguments."""

from collections.abc import Iterable, Mapping
from typing import Any

from sampan._generated import ops
from sampan.autograd import backward as paddle_backward
from sampan.torch._lifting import in_dialect, unwrap, wrap
from sampan.torch._tensor import Tensor


def _listed(op: str, name: str, given: Any) -> list[Any]:
    tensors = [*given] if isinstance(given, Iterable) and not isinstance(given, Tensor) else [given]
    if not tensors:
        raise RuntimeError(f"{op}: {name} is empty")
    for number, x in enumerate(tensors):
        if not isinstance(x, Tensor):
            raise TypeError(f"{op}: {name} must hold tensors, got {type(x).__name__}")
        if not x.requires_grad:
            raise RuntimeError(f"{op}: tensor {number} of {name} does not require grad")
    return tensors


def _one_each(roots: list[Any], seeds: Any) -> list[Any]:
    if seeds is None:
        return [None] * len(roots)
    return [seeds] if isinstance(seeds, Tensor) else [*seeds]


def _seeds(op: str, roots: list[Any], given: Any) -> Any:
    if len(seeds := _one_each(roots, given)) != len(roots):
        raise RuntimeError(f"{op}: each of {len(roots)} outputs needs a gradient, got {len(seeds)}")
    for root, seed in zip(roots, seeds, strict=True):
        if seed is None:
            if root.numel() != 1 or root.is_complex():
                raise RuntimeError(f"{op}: an output that is not one real number needs a gradient")
        elif not isinstance(seed, Tensor):
            raise TypeError(f"{op}: a gradient must be a tensor or None, got {type(seed).__name__}")
        elif seed.shape != root.shape:
            raise RuntimeError(f"{op}: an output has {root.shape}, and its gradient {seed.shape}")
    return unwrap(seeds)


def _run(op: Any, *args: Any, **options: Any) -> Any:
    try:
        with in_dialect():
            return op(*args, **options)
    except SystemError as error:  # Paddle's class for a graph that has been freed.
        raise RuntimeError(*error.args) from None


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> Any:
    """The gradient of `outputs` with respect to each of `inputs`, leaving every `grad` as it is."""
    if isinstance(inputs, Mapping):
        options = retain_graph, create_graph, only_inputs, allow_unused, is_grads_batched
        found = grad(outputs, [*inputs.values()], grad_outputs, *options, materialize_grads)
        return dict(zip(inputs, found, strict=True))
    if not only_inputs:
        raise NotImplementedError("grad: only_inputs must be true; call backward for the others")
    if materialize_grads and allow_unused is False:
        raise ValueError("grad: materialize_grads needs allow_unused")
    roots, targets = _listed("grad", "outputs", outputs), _listed("grad", "inputs", inputs)
    retain = create_graph if retain_graph is None else retain_graph

    def one_pass(seeds: Any, keeps_graph: bool) -> list[Any]:
        arguments = unwrap(roots), unwrap(targets), _seeds("grad", roots, seeds)
        found = _run(ops.grad, *arguments, keeps_graph, create_graph, allow_unused=True)
        # In Paddle a constant gradient joins the graph too.
        return [ops.detach(g) if g is not None and g.is_leaf else g for g in found]

    if is_grads_batched:
        batches = [*zip(*_one_each(roots, grad_outputs), strict=True)]
        rows = [one_pass(seeds, retain or seeds is not batches[-1]) for seeds in batches]
        grads = [None if gs[0] is None else ops.stack(gs) for gs in zip(*rows, strict=True)]
    else:
        grads = one_pass(grad_outputs, retain)
    for number, x in enumerate(targets):
        if grads[number] is None and materialize_grads:
            grads[number] = unwrap(x.new_zeros(x.shape).requires_grad_(create_graph))
        elif grads[number] is None and not allow_unused:
            raise RuntimeError(
                f"grad: the outputs do not depend on input {number}; "
                "pass allow_unused=True to get None for it"
            )
    return wrap(tuple(grads))


def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Any = None,
) -> None:
    """Adds the gradient of `tensors` to the `grad` of `inputs`, or else to that of every leaf."""
    roots = _listed("backward", "tensors", tensors)
    seeds = _seeds("backward", roots, grad_tensors)
    retain = create_graph if retain_graph is None else retain_graph
    if inputs is None and not create_graph:
        _run(paddle_backward, unwrap(roots), seeds, retain)
        return
    if inputs is not None:
        given = inputs.values() if isinstance(inputs, Mapping) else inputs
        inputs = _listed("backward", "inputs", given)
    for number, (root, seed) in enumerate(zip(roots, seeds, strict=True), 1):
        root.backward(wrap(seed), retain or number < len(roots), create_graph, inputs)
