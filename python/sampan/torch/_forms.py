"""Offers one body as a function, a method, an in-place method and an operator."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import FUNCTIONS, METHODS, Lifted, define, lift, made_by, node_name
from sampan.torch._nodes import NODES
from sampan.torch._promotion import kind_of

Body = Callable[..., Any]

_REFLECTED_NODES = {"sub": "RsubBackward1", "div": "MulBackward0"}


def node_of(name: str) -> str:
    return NODES.get(name) or node_name(name)


def _named(name: str, body: Body) -> Body:
    """Python's own errors about arguments then name the function that was called."""
    body.__name__ = body.__qualname__ = name
    return body


def _in_place(name: str, body: Body) -> Body:
    def changing(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        tensors = (x for x in (input, *args, *kwargs.values()) if isinstance(x, Tensor))
        is_recorded = ops.is_grad_enabled() and not all(map(ops.stop_gradient, tensors))
        # The gradient may need the elements that are about to be replaced.
        old = input.clone() if is_recorded else input
        result = body(old, *(old if x is input else x for x in args), **kwargs)
        if ops.shape_of(result) != ops.shape_of(input) or kind_of(result.dtype) > kind_of(
            input.dtype
        ):
            raise RuntimeError(
                f"{name}_: a result of {result.dtype.value} and shape {list(result.shape)} does "
                f"not fit a tensor of {input.dtype.value} and shape {list(input.shape)}"
            )
        input[...] = result
        return made_by(vars(result).get("_node") or node_of(name), input) if is_recorded else input

    return _named(f"{name}_", changing)


def offer(
    names: str,
    *,
    function: bool = True,
    method: bool = True,
    in_place: bool = False,
    operator: str | None = None,
) -> Callable[[Body], Body]:
    """Offers a body under each word of `names`. An `operator` comes in all three of its forms."""
    spellings = names.split()
    name = spellings[0]

    def register(body: Body) -> Body:
        define(*spellings, node=node_of(name), function=function, method=method)(_named(name, body))
        if in_place or operator:
            changing = lift(_in_place(name, body))
            # PyTorch also has the in-place forms of one tensor as functions, such as `relu_`.
            for table in (METHODS, FUNCTIONS) if body.__code__.co_argcount == 1 else (METHODS,):
                table.update({f"{spelling}_": changing for spelling in spellings})
        if operator:
            METHODS[f"__{operator}__"] = METHODS[name]
            METHODS[f"__i{operator}__"] = changing
            METHODS[f"__r{operator}__"] = lift(
                lambda input, other: body(other, input), _REFLECTED_NODES.get(name, node_of(name))
            )
        return body

    return register


def offer_all(table: dict[str, Body], **forms: Any) -> None:
    for names, body in table.items():
        offer(names, **forms)(body)


def lift_all(prefix: str, table: dict[str, Body]) -> dict[str, Lifted]:
    """The functions of a submodule, whose nodes have `prefix` in their names."""
    return {name: lift(_named(name, body), node_of(prefix + name)) for name, body in table.items()}


@cache
def _results_type(name: str, fields: str) -> Any:
    def show(results: Any) -> str:
        lines = ",\n".join(f"{field}={value!r}" for field, value in results._asdict().items())
        return f"torch.return_types.{name}(\n{lines})"

    def reduce(results: Any) -> Any:
        return named_results, (name, tuple(results), fields)

    return type(name, (namedtuple(name, fields),), {"__repr__": show, "__reduce__": reduce})


def named_results(name: str, results: Any, fields: str = "values indices") -> Any:
    """Several results of the function `name`, which can also be read by the words of `fields`."""
    return _results_type(name, fields)(*results)
