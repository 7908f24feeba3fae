"""Remembers which op made each tensor, for the first ops of each cell."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, NamedTuple

from sampan._bridge.dialect import PADDLE_3, dialect_bits
from sampan._bridge.dtype import DType
from sampan._bridge.wire import from_bytes
from sampan._generated import ops
from sampan._generated.schemas import SCHEMAS, Schema
from sampan._notebook.grids import WHOLE, flat_values
from sampan._tensor import Tensor
from sampan._tensor.base import to_bytes

#: A cell is recorded until it has made so many steps, or so many calls on tensors.
MAX_STEPS, _MAX_CALLS = 300, 2000
#: No picture has a longer chain, or an op with more tensors.
_MAX_DEPTH = _MAX_TENSORS = 100
_FEW = 6
#: Stands for an argument that was not worth keeping.
UNKNOWN = object()
_NO_RESULT_YET = object()

_serials = count()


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
        contents = ops.data_ptr(x) if math.prod(shape) > WHOLE else bytes(to_bytes(x))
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
        self.id = ops.tensor_id(tensor)
        self.has_history = state.tracked and not tensor.is_leaf
        self.op: Schema | None = None
        #: The op as the learner spells it.
        self.label = ""
        #: By name, with a step in the place of each tensor.
        self.arguments: dict[str, Any] = {}
        self.inputs: list[Step] = []
        #: Its position among the op's results.
        self.output = 0
        self.depth = 0
        self.has_gradient = False
        self.gradient: list[Any] | None = None

    def tensor(self) -> Tensor | None:
        """The tensor as it is now, if it is alive. Paddle 2 would give a 0-D one an axis."""
        token = dialect_bits.set(PADDLE_3)
        try:
            return ops.tensor_with_id(self.id)
        finally:
            dialect_bits.reset(token)

    def name(self, names: Mapping[int, str]) -> str:
        return names.get(self.id, "")[:200]

    def note_gradient(self, gradient: Tensor | None) -> None:
        self.has_gradient = gradient is not None
        self.gradient = None if gradient is None else few_values(gradient)


def steps_in(argument: object) -> list[Step]:
    if isinstance(argument, list):
        return [step for item in argument for step in steps_in(item)]
    return [argument] if isinstance(argument, Step) else []


class Recorder:
    def __init__(self) -> None:
        #: By the id of the tensor.
        self._steps: dict[int, Step] = {}
        self._cell = self._steps_left = self._calls_left = 0
        #: Those of an op that is working in place, as they were before it.
        self._earlier_arguments: dict[str, Any] = {}
        self.is_watching = False

    def _watch(self, wanted: bool) -> None:
        if wanted != self.is_watching:
            self.is_watching = wanted
            ops.watch_calls(self._on_call if wanted else None)

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._cell += 1
        self._steps_left, self._calls_left = MAX_STEPS, _MAX_CALLS
        self._steps = {k: step for k, step in self._steps.items() if step.tensor() is not None}
        try:
            self._watch(True)
            yield
        finally:
            self._watch(False)

    @contextmanager
    def paused(self) -> Iterator[None]:
        was_watching = self.is_watching
        try:
            self._watch(False)
            yield
        finally:
            self._watch(was_watching)

    def origin(self, tensor: Tensor) -> Step | None:
        """The op that made a tensor as it now is."""
        known = self._steps.get(ops.tensor_id(tensor))
        return known if known and known.op and known.state == State.of(tensor) else None

    def step_of(self, tensor: Tensor) -> Step:
        """A tensor that has changed since it was last seen starts afresh."""
        state, known = State.of(tensor), self._steps.get(ops.tensor_id(tensor))
        return known if known and known.state == state else self._begin(tensor, state)

    def _begin(self, tensor: Tensor, state: State) -> Step:
        self._steps_left -= 1
        step = Step(tensor, state, self._cell)
        self._steps[step.id] = step
        # A hook on a leaf would outlive the graph, and slow down all later training.
        if step.has_history:
            ops.add_hook(tensor, step.note_gradient)
        return step

    def _on_call(self, number: int, values: list[Any], result: Any = _NO_RESULT_YET) -> None:
        op = SCHEMAS[number]
        # The learner's op must not fail for the sake of a picture.
        with suppress(Exception):
            if result is _NO_RESULT_YET:
                self._earlier_arguments = {}
                self._earlier_arguments = self._arguments(op, values)
                return
            if op.flow == "backward":
                self._note_leaves()
            elif op.name.endswith("_"):
                self._record(op, self._earlier_arguments, values[:1])
            elif result is not None and op.flow != "source":
                made = result if isinstance(result, list) else [result]
                if len(made) <= _MAX_TENSORS:
                    self._record(op, self._arguments(op, values), made)
        self._calls_left -= 1
        if self._calls_left <= 0 or self._steps_left <= 0:
            self._watch(False)

    def _arguments(self, op: Schema, values: list[Any]) -> dict[str, Any]:
        given = dict(zip(op.parameters, values, strict=False))
        kept = ("name", "inputs") if op.flow == "custom" else given
        return {name: self._frozen(given[name]) for name in kept}

    def _frozen(self, value: Any) -> object:
        if isinstance(value, Tensor):
            return self.step_of(value)
        if isinstance(value, list):
            most = _MAX_TENSORS if value and isinstance(value[0], Tensor) else WHOLE
            return [self._frozen(item) for item in value] if len(value) <= most else UNKNOWN
        return value

    def _record(self, op: Schema, arguments: dict[str, Any], made: list[Tensor]) -> None:
        inputs = steps_in(list(arguments.values()))
        if not inputs or (depth := 1 + max(step.depth for step in inputs)) > _MAX_DEPTH:
            return
        for position, tensor in enumerate(made):
            state = State.of(tensor)
            # An op may hand back its input, as a cast to the same dtype does.
            if (ops.tensor_id(tensor), state) == (inputs[0].id, inputs[0].state):
                continue
            step = self._begin(tensor, state)
            # To autograd, a parameter is a leaf however it came by its values.
            if step.has_history or not state.tracked:
                step.op, step.arguments, step.inputs = op, arguments, inputs
                step.label = arguments["name"] if op.flow == "custom" else op.name
                step.output, step.depth = position, depth

    def _note_leaves(self) -> None:
        """Their gradients would otherwise be lost to the step of an optimizer."""
        for step in list(self._steps.values()):
            is_leaf = step.state.tracked and not step.has_history
            if is_leaf and (tensor := step.tensor()) is not None:
                step.note_gradient(tensor.grad)
