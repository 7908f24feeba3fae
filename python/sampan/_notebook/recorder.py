"""Remembers which op made each tensor, for the first ops of each cell."""

from __future__ import annotations

import math
import sys
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from types import CodeType
from typing import Any, NamedTuple

from sampan._bridge.dtype import DType
from sampan._bridge.transport import transport
from sampan._bridge.wire import call, from_bytes, plain
from sampan._generated import ops
from sampan._notebook.grids import WHOLE, flat_values
from sampan._tensor import Tensor

#: A cell is recorded until it has made so many steps, or so many calls of any kind.
MAX_STEPS, _MAX_CALLS = 300, 5000
#: No picture has a longer chain, or an op with more tensors.
_MAX_DEPTH = _MAX_TENSORS = 100
#: What these ops are given is no part of the story of their result.
_SOURCES = ("to_tensor", "get_grad")
_FEW = 6
#: Stands for an argument that was not worth keeping.
UNKNOWN = object()

_serials = count()


@contextmanager
def unrecorded() -> Iterator[None]:
    current = vars(ops)["call"]
    try:
        vars(ops)["call"] = call
        yield
    finally:
        vars(ops)["call"] = current


class State(NamedTuple):
    """A tensor at one moment. It holds none of the core's memory."""

    shape: list[int]
    dtype: DType
    tracked: bool
    version: int
    #: The elements if they are few, and otherwise their address.
    contents: bytes | int

    @staticmethod
    def of(x: Tensor) -> State:
        shape = ops.shape_of(x)
        contents: bytes | int
        if (size := math.prod(shape)) > WHOLE:
            contents = ops.data_ptr(x)
        else:
            dense = ops.contiguous(ops.detach(x))
            transport.read(dense._handle, memoryview(read := bytearray(size * x.itemsize)))
            contents = bytes(read)
        return State(shape, x.dtype, not x.stop_gradient, x.inplace_version, contents)

    def tensor(self) -> Tensor:
        assert isinstance(self.contents, bytes)
        return from_bytes(self.contents, self.dtype, self.shape)


def few_values(x: Tensor) -> list[Any] | None:
    return flat_values(x) if math.prod(ops.shape_of(x)) <= _FEW else None


class Step:
    """A tensor as it was, and the op that made it if that is known."""

    def __init__(self, tensor: Tensor, state: State, cell: int) -> None:
        self.state, self.cell, self.serial = state, cell, next(_serials)
        self.shape, self.size = state.shape, math.prod(state.shape)
        self.holders = [weakref.ref(tensor)]
        self.has_history = state.tracked and not tensor.is_leaf
        self.op = ""
        #: By name, with a step in the place of each tensor.
        self.arguments: dict[str, Any] = {}
        self.inputs: list[Step] = []
        #: Its position among the op's results.
        self.output = 0
        self.depth = 0
        self.has_gradient = False
        self.gradient: list[Any] | None = None

    @property
    def label(self) -> str:
        """The op as the learner spells it. In C++, `std` is taken."""
        return "std" if self.op == "stddev" else self.op

    def tensors(self) -> list[Tensor]:
        return [tensor for holder in self.holders if (tensor := holder()) is not None]

    def name(self, names: Mapping[int, str]) -> str:
        return next((names[id(x)][:200] for x in self.tensors() if id(x) in names), "")

    def note_gradient(self, gradient: Tensor | None) -> None:
        with unrecorded():
            self.has_gradient = gradient is not None
            self.gradient = None if gradient is None else few_values(gradient)


def steps_in(argument: object) -> list[Step]:
    if isinstance(argument, list):
        return [step for item in argument for step in steps_in(item)]
    return [argument] if isinstance(argument, Step) else []


class Recorder:
    def __init__(self) -> None:
        #: By `id`, since == on tensors compares elements. An entry goes when its tensor does.
        self._steps: dict[int, tuple[Step, object]] = {}
        self._cell = self._steps_left = self._calls_left = 0

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._cell += 1
        self._steps_left, self._calls_left = MAX_STEPS, _MAX_CALLS
        with unrecorded():
            vars(ops)["call"] = self._call
            yield

    def origin(self, tensor: Tensor) -> Step | None:
        """The op that made a tensor as it now is."""
        known, _ = self._steps.get(id(tensor), (None, None))
        return known if known and known.op and known.state == State.of(tensor) else None

    def step_of(self, tensor: Tensor) -> Step:
        """A tensor that has changed since it was last seen starts afresh."""
        state = State.of(tensor)
        known, _ = self._steps.get(id(tensor), (None, None))
        return known if known and known.state == state else self._begin(tensor, state)

    def _begin(self, tensor: Tensor, state: State) -> Step:
        self._steps_left -= 1
        step = self._remember(tensor, Step(tensor, state, self._cell))
        # A hook on a leaf would outlive the graph, and slow down all later training.
        if step.has_history:
            ops.add_hook(tensor, step.note_gradient)
        return step

    def _remember(self, tensor: Tensor, step: Step) -> Step:
        self._steps[id(tensor)] = step, weakref.ref(tensor, partial(self._steps.pop, id(tensor)))
        return step

    def _call(self, number: int, *values: Any) -> Any:
        """Takes the place of the bridge's `call` in the generated ops."""
        self._calls_left -= 1
        if self._calls_left < 0 or self._steps_left <= 0:
            vars(ops)["call"] = call
            return call(number, *values)
        op = sys._getframe(1).f_code
        before = None
        if op.co_name.endswith("_"):
            with unrecorded(), suppress(Exception):
                before = self._arguments(op, values)
        result = call(number, *values)
        made = [values[0]] if before else result if isinstance(result, list) else [result]
        if op.co_name in ("backward", "backward_all"):
            self._note_leaves()
        elif 0 < len(made) <= _MAX_TENSORS and isinstance(made[0], Tensor):
            # The learner's op has succeeded, and must not fail for the sake of a picture.
            with unrecorded(), suppress(Exception):
                if op.co_name not in _SOURCES:
                    self._record(op.co_name, before or self._arguments(op, values), made)
        return result

    def _arguments(self, op: CodeType, values: tuple[Any, ...]) -> dict[str, Any]:
        return dict(zip(op.co_varnames, map(self._frozen, values), strict=False))

    def _frozen(self, value: Any) -> object:
        if isinstance(value, Tensor):
            return self.step_of(value)
        if isinstance(value, (list, tuple, range)):
            most = _MAX_TENSORS if value and isinstance(value[0], Tensor) else WHOLE
            return [self._frozen(item) for item in value] if len(value) <= most else UNKNOWN
        if isinstance(value, slice):
            bounds = (value.start, value.stop, value.step)
            return slice(*(None if bound is None else bound.__index__() for bound in bounds))
        if value is None or value is ... or isinstance(value, (int, float, complex, str, DType)):
            return value
        if hasattr(value, "__array__") and value.size <= WHOLE:
            return self._frozen(plain(value))
        return value if isinstance(value, type) else UNKNOWN

    def _record(self, op: str, arguments: dict[str, Any], made: list[Any]) -> None:
        if op == "record_custom":
            op, arguments = arguments["name"], {"inputs": arguments["inputs"]}
        inputs = steps_in(list(arguments.values()))
        if not inputs or (depth := 1 + max(step.depth for step in inputs)) > _MAX_DEPTH:
            return
        for position, tensor in enumerate(made):
            state = State.of(tensor)
            if op == "astype" and state == inputs[0].state:
                self._remember(tensor, inputs[0]).holders.append(weakref.ref(tensor))
                continue
            step = self._begin(tensor, state)
            # To autograd, a parameter is a leaf however it came by its values.
            if step.has_history or not state.tracked:
                step.op, step.arguments, step.inputs = op, arguments, inputs
                step.output, step.depth = position, depth

    def _note_leaves(self) -> None:
        """Their gradients would otherwise be lost to the step of an optimizer."""
        with unrecorded():
            for step, _ in list(self._steps.values()):
                if step.state.tracked and not step.has_history:
                    for tensor in step.tensors():
                        step.note_gradient(tensor.grad)
