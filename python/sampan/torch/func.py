"""Transforms of functions, over ordinary backward passes and loops."""

from collections.abc import Callable, Mapping
from typing import Any

from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan.torch._lifting import FUNCTIONS, METHODS
from sampan.torch._nests import filled, leaves, mapped
from sampan.torch._tensor import Tensor
from sampan.torch.autograd.functional import blocks_of, pulled, pushed, variable
from sampan.torch.random import fork_rng, get_rng_state, set_rng_state

__all__ = [
    *("functional_call", "grad", "grad_and_value", "hessian", "jacfwd", "jacrev", "jvp", "vjp"),
    "vmap",
]

Func = Callable[..., Any]
ArgNums = int | tuple[int, ...]


def _is_tracked(nest: Any) -> bool:
    return any(isinstance(x, Tensor) and x.requires_grad for x in leaves(nest))


class _Run:
    """A call of `func`, whose results can be differentiated by the arguments at `argnums`."""

    def __init__(
        self, op: str, func: Func, args: Any, kwargs: Any, argnums: ArgNums, has_aux: bool
    ) -> None:
        numbers = argnums if isinstance(argnums, tuple) else (argnums,)
        if not all(-len(args) <= n < len(args) for n in numbers):
            raise RuntimeError(f"{op}: argnums is {argnums}, and there are {len(args)} arguments")
        if not all(isinstance(x, Tensor) for n in numbers for x in leaves(args[n])):
            raise ValueError(f"{op}: the arguments to differentiate by must hold only tensors")
        #: Whether gradients must pass through the results.
        self.is_tracked = ops.is_grad_enabled() and _is_tracked([args, kwargs])
        if ops.is_grad_enabled() and not self.is_tracked:
            # `func` may itself hold tensors that need them, which only a call without ours shows.
            with fork_rng():
                self.is_tracked = _is_tracked(func(*args, **kwargs))
        own = list(args)
        with GradMode(True):
            for n in numbers:
                own[n] = mapped(lambda x: variable(x, self.is_tracked), args[n])
            result = func(*own, **kwargs)
        if has_aux and not (isinstance(result, tuple) and len(result) == 2):
            raise RuntimeError(f"{op}: with has_aux, func must return a pair")
        self.inputs = tuple(own[n] for n in numbers) if numbers is argnums else own[numbers[0]]
        self.aux: tuple[Any, ...]
        self.output, self.aux = (result[0], self.given(result[1:])) if has_aux else (result, ())
        self.xs, self.ys = leaves(self.inputs), leaves(self.output)
        if not all(isinstance(y, Tensor) for y in self.ys):
            raise RuntimeError(f"{op}: func must return tensors")

    def given(self, nest: Any) -> Any:
        """`nest` as the caller gets it."""
        if self.is_tracked:
            return nest
        return mapped(lambda x: METHODS["detach"](x) if isinstance(x, Tensor) else x, nest)

    def with_aux(self, result: Any) -> Any:
        return (result, *self.aux) if self.aux else result


def grad_and_value(func: Func, argnums: ArgNums = 0, has_aux: bool = False) -> Func:
    """A function that gives the gradient of the number that `func` gives, and that number."""

    def transformed(*args: Any, **kwargs: Any) -> Any:
        run = _Run("grad", func, args, kwargs, argnums, has_aux)
        if not isinstance(run.output, Tensor) or run.output.ndim:
            raise RuntimeError("grad: func must return a 0-D tensor; for others use jacrev or vjp")
        grads = pulled("grad", run.ys, run.xs, [None], run.is_tracked, False)
        return filled(run.inputs, grads), run.with_aux(run.given(run.output))

    return transformed


def grad(func: Func, argnums: ArgNums = 0, has_aux: bool = False) -> Func:
    """A function that gives the gradient of the number that `func` gives."""

    def transformed(*args: Any, **kwargs: Any) -> Any:
        grads, value = grad_and_value(func, argnums, has_aux)(*args, **kwargs)
        return (grads, value[1]) if has_aux else grads

    return transformed


def vjp(func: Func, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """The result of `func`, and a function that multiplies a vector by its Jacobian."""
    run = _Run("vjp", func, primals, {}, tuple(range(len(primals))), has_aux)

    def product(cotangents: Any) -> Any:
        is_tracked = ops.is_grad_enabled() and (run.is_tracked or _is_tracked(cotangents))
        grads = pulled("vjp", run.ys, run.xs, leaves(cotangents), is_tracked, False)
        return filled(run.inputs, grads)

    return run.given(run.output), product, *run.aux


def jvp(
    func: Func, primals: Any, tangents: Any, *, strict: bool = False, has_aux: bool = False
) -> tuple[Any, ...]:
    """The result of `func`, and its Jacobian times `tangents`."""
    if not isinstance(primals, tuple) or not isinstance(tangents, tuple):
        raise RuntimeError("jvp: primals and tangents must be tuples")
    run = _Run("jvp", func, primals, {}, tuple(range(len(primals))), has_aux)
    is_tracked = ops.is_grad_enabled() and (run.is_tracked or _is_tracked(tangents))
    changes = pushed("jvp", run.ys, run.xs, leaves(tangents), is_tracked, strict)
    return run.given(run.output), filled(run.output, changes), *run.aux


def jacrev(func: Func, argnums: ArgNums = 0, *, has_aux: bool = False) -> Func:
    """A function that gives the Jacobian, nested first as the outputs and then as the inputs."""

    def transformed(*args: Any, **kwargs: Any) -> Any:
        run = _Run("jacrev", func, args, kwargs, argnums, has_aux)
        with GradMode(True):
            rows = [blocks_of("jacrev", y, run.xs, run.is_tracked) for y in run.ys]
        return run.with_aux(filled(run.output, (filled(run.inputs, row) for row in rows)))

    return transformed


def jacfwd(func: Func, argnums: ArgNums = 0, has_aux: bool = False) -> Func:
    """The same as `jacrev`, and computed in the same way."""
    return jacrev(func, argnums, has_aux=has_aux)


def hessian(func: Func, argnums: ArgNums = 0) -> Func:
    return jacrev(jacrev(func, argnums), argnums)


def _for_each_leaf(dims: Any, nest: Any) -> list[Any]:
    """`dims` is nested as `nest` is, except that one value may stand for a whole part."""
    if not isinstance(dims, (tuple, list, dict)):
        return [dims] * len(leaves(nest))
    if not isinstance(nest, (tuple, list, dict)) or len(dims) != len(nest):
        raise ValueError(f"vmap: the dims {dims} do not match the arguments or the results")
    keys = nest if isinstance(nest, dict) else range(len(nest))
    return [dim for key in keys for dim in _for_each_leaf(dims[key], nest[key])]


def vmap(func: Func, in_dims: Any = 0, out_dims: Any = 0, randomness: str = "error") -> Func:
    """A function that calls `func` for each position along `in_dims`, and stacks the results."""
    if randomness not in ("error", "different", "same"):
        raise RuntimeError(f"vmap: randomness must be error, different or same, got {randomness!r}")

    def transformed(*args: Any, **kwargs: Any) -> Any:
        pairs = [*zip(leaves(args), _for_each_leaf(in_dims, args), strict=True)]
        if not all(dim is None or isinstance(x, Tensor) for x, dim in pairs):
            raise ValueError("vmap: an argument that is no tensor needs None in in_dims")
        sizes = {x.size(dim) for x, dim in pairs if dim is not None}
        if len(sizes) != 1 or 0 in sizes:
            raise ValueError(f"vmap: the mapped axes must have one size above 0, got {[*sizes]}")
        state, results = get_rng_state(), []
        for at in range(sizes.pop()):
            if randomness == "same":
                set_rng_state(state)
            own = (x if dim is None else x.select(dim, at) for x, dim in pairs)
            results.append(func(*filled(args, own), **kwargs))
        if randomness == "error" and not state.equal(get_rng_state()):
            raise RuntimeError("vmap: func draws random numbers, so choose a randomness")
        columns = zip(*map(leaves, results), strict=True)
        dims = _for_each_leaf(out_dims, results[0])
        return filled(results[0], map(FUNCTIONS["stack"], columns, dims))

    return transformed


def functional_call(
    module: Any,
    parameter_and_buffer_dicts: Any,
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    """Calls `module` with these tensors in place of those that have their names."""
    dicts = parameter_and_buffer_dicts
    entries = [e for d in ([dicts] if isinstance(dicts, Mapping) else dicts) for e in d.items()]
    if len(given := dict(entries)) < len(entries):
        raise ValueError("functional_call: a name is in more than one of the dicts")
    slots = {
        f"{path}.{name}".removeprefix("."): (table, name, x)
        for path, owner in module.named_modules(remove_duplicate=False)
        for table in (owner._parameters, owner._buffers)
        for name, x in table.items()
        if x is not None
    }
    if tie_weights:
        tied: dict[int, Any] = {}
        for key in given.keys() & slots.keys():
            if tied.setdefault(id(slots[key][2]), given[key]) is not given[key]:
                raise ValueError(f"functional_call: {key} is tied to a name with another value")
        given |= {key: tied[id(x)] for key, (_, _, x) in slots.items() if id(x) in tied}
    if strict and (odd := sorted(given.keys() ^ slots.keys())):
        raise RuntimeError(f"functional_call: these names are missing or unexpected: {odd}")
    try:
        for key in given.keys() & slots.keys():
            table, name, _ = slots[key]
            table[name] = given[key]
        args = () if args is None else args if isinstance(args, tuple) else (args,)
        return module(*args, **(kwargs or {}))
    finally:
        for key in given.keys() & slots.keys():
            table, name, x = slots[key]
            table[name] = x
