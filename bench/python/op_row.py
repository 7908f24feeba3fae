"""One op with its arguments, and how each library calls it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any

import numpy as np
from library import Library, numbers
from operands import Operand, values

#: For a random op, whose shape alone is compared.
RANDOM = math.inf
#: Where an op is looked for, in this order.
NAMESPACES = [
    *("nn.functional", "linalg", "fft", "", "special", "signal", "Tensor"),
    *("vision.ops", "audio.functional", "metric"),
]


def find(module: Any, name: str) -> Any:
    """The function `name`, or None. A name with a dot is a path from the top, as `.vander` is."""
    for path in [name] if "." in name else [f"{space}.{name}" for space in NAMESPACES]:
        parts = filter(None, path.split("."))
        if callable(found := reduce(lambda x, part: getattr(x, part, None), parts, module)):
            return found
    return None


def operands(arguments: Any) -> Iterator[Operand]:
    if isinstance(arguments, Operand):
        yield arguments
    elif isinstance(arguments, list | tuple):
        for argument in arguments:
            yield from operands(argument)


def arrays(result: Any) -> list[Any]:
    if isinstance(result, list | tuple):
        return [array for item in result for array in arrays(item)]
    if isinstance(result, bool):
        return [np.array(result)]
    result = result.detach()
    if hasattr(result, "resolve_conj"):
        result = result.resolve_conj()
    return [result.numpy()]


@dataclass
class Row:
    op: str
    torch_op: str
    arguments: tuple[Any, ...]
    #: Keyword arguments. PyTorch gets `dim` for `axis`.
    options: dict[str, Any] = field(default_factory=dict)
    #: Each takes the op and `arguments`, for a call that needs more than those and `options`.
    sampan: Callable[..., Any] | None = None
    torch: Callable[..., Any] | None = None
    #: Turns the resulting arrays into one to compare, where they are not unique.
    compare: Callable[..., Any] | None = None
    gradient: bool = False
    tolerance: float = 1e-4
    note: str = ""

    @property
    def name(self) -> str:
        shapes = dict.fromkeys(map(str, operands(self.arguments)))
        options = [f"{key}={value}" for key, value in self.options.items()]
        words = [self.op, *list(shapes)[:2], *options, self.note, "with gradient" * self.gradient]
        return " ".join(filter(None, words))

    def prepare(self, lib: Library) -> tuple[Callable[[], object], list[Any]]:
        tensors: list[Any] = []
        variables: list[Any] = []

        def make(argument: Any) -> Any:
            if isinstance(argument, list):
                return [make(item) for item in argument]
            if not isinstance(argument, Operand):
                return argument
            tensors.append(lib.tensor(values(argument, len(tensors))))
            if self.gradient and argument.varies:
                variables.append(lib.variable(tensors[-1]))
            return tensors[-1]

        run = self.call(lib, [make(argument) for argument in self.arguments])
        if self.gradient:
            run = with_gradient(lib, run, variables)
        result = arrays(run())
        return run, [self.compare(*result)] if self.compare else result

    def call(self, lib: Library, arguments: list[Any]) -> Callable[[], Any]:
        op = find(lib.module, self.torch_op if lib.is_torch else self.op)
        if adapter := self.torch if lib.is_torch else self.sampan:
            return partial(adapter, op, *arguments)
        renamed = {"axis": "dim"} if lib.is_torch else {}
        return partial(op, *arguments, **{renamed.get(k, k): v for k, v in self.options.items()})


def with_gradient(
    lib: Library, forward: Callable[[], Any], variables: list[Any]
) -> Callable[[], Any]:
    upstream = lib.tensor(numbers(forward().shape, 99))
    grad = lib.module.autograd.grad if lib.is_torch else lib.module.grad
    return lambda: (y := forward(), grad([y], variables, [upstream]))


def rows(names: str, *arguments: Any, **keywords: Any) -> list[Row]:
    """A row for each name, written `ours:theirs` where PyTorch has another.

    A keyword that is no field of `Row` goes to the op.
    """
    fields = {key: keywords.pop(key) for key in Row.__annotations__ if key in keywords}
    pairs = (name.split(":") for name in names.split())
    return [Row(pair[0], pair[-1], arguments, keywords, **fields) for pair in pairs]


def both_ways(names: str, *arguments: Any, **keywords: Any) -> list[Row]:
    """`rows`, forward alone and then with the gradient."""
    return rows(names, *arguments, **keywords) + rows(names, *arguments, gradient=True, **keywords)
