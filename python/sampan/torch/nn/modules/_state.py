"""How a module's tensors are saved, loaded, cast and moved."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from sampan._bridge.place import gpu_named
from sampan._functions.grad_mode import GradMode
from sampan.nn.layer._tree import Tree
from sampan.torch._tensor import Tensor
from sampan.torch.nn.parameter import Parameter, is_lazy

Self = TypeVar("Self", bound="State")


class _IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


class State(Tree):
    #: PyTorch records it beside the tensors, and fills in what earlier versions lacked.
    _version = 1

    def _saved(self, prefix: str = "") -> Iterator[tuple[str, State, str, Any]]:
        """Each tensor of the state, after its key, its owner and its name there."""
        for path, module in Tree.named_modules(self, None, "", False):
            start = f"{prefix}{path}." if path else prefix
            for name, tensor in chain(module._parameters.items(), module._buffers.items()):
                if tensor is not None and name not in module._non_persistable_buffer_names_set:
                    yield start + name, module, name, tensor

    def state_dict(
        self, *, destination: Any = None, prefix: str = "", keep_vars: bool = False
    ) -> dict[str, Any]:
        """The parameters and persistent buffers under their dotted paths. It copies no element."""
        state: Any = destination
        if state is None:
            state = OrderedDict()
            modules = Tree.named_modules(self, None, prefix[:-1], False)
            state._metadata = OrderedDict((at, {"version": m._version}) for at, m in modules)
        for key, _, _, tensor in self._saved(prefix):
            state[key] = tensor if keep_vars or is_lazy(tensor) else tensor.detach()
        return state  # type: ignore[no-any-return]

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> _IncompatibleKeys:
        """Copies the values in, or with `assign` takes the tensors. After an error, none is."""
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"load_state_dict: expected a dict, got {type(state_dict).__name__}")
        own = {entry[0]: entry[1:] for entry in self._saved()}
        # Published weights from before batch norm counted its batches lack the count.
        is_old = not hasattr(state_dict, "_metadata") or all(
            about.get("version", 1) < 2 for about in state_dict._metadata.values()
        )
        absent = [key for key in own if key not in state_dict]
        keys = _IncompatibleKeys(
            [key for key in absent if not (is_old and key.endswith("num_batches_tracked"))],
            [key for key in state_dict if key not in own],
        )
        faults = [
            f"{kind} key(s) in state_dict: {', '.join(map(repr, found))}."
            for kind, found in zip(("Missing", "Unexpected"), keys, strict=True)
            if strict and found
        ]
        given = {key: state_dict[key] for key in own if key in state_dict}
        faults += filter(None, (_mismatch(key, own[key][2], x) for key, x in given.items()))
        if faults:
            heading = f"Error(s) in loading state_dict for {type(self).__name__}:"
            raise RuntimeError("\n\t".join([heading, *faults]))
        with GradMode(False):
            for key, value in given.items():
                _load(value, assign, *own[key])
        return keys

    def _apply(self: Self, change: Callable[[Any], Any]) -> Self:
        """Each tensor stays the same object, so that an optimizer still holds it."""
        for table in ("_parameters", "_buffers"):
            for _, tensor in self._named(table, "", True, True):
                grad, data = tensor.grad, tensor.data
                if (changed := change(data)) is not data:
                    tensor.grad = None
                    tensor.data = changed
                    tensor.grad = None if grad is None else change(grad)
        return self

    def to(self: Self, *args: Any, **kwargs: Any) -> Self:
        """Takes what `Tensor.to` does. A dtype is for the float and complex tensors alone."""
        probe: Any = Tensor(0)
        dtype = probe.bool().to(*args, **kwargs).dtype
        if dtype is probe.to(*args, **kwargs).dtype and not _is_inexact(dtype):
            raise TypeError(f"to: a module takes only a float or complex dtype, got {dtype}")

        def change(x: Any) -> Any:
            moved = x.to(*args, **kwargs)
            return moved if _is_inexact(x.dtype) else x.to(moved.device)

        return self._apply(change)

    def type(self: Self, dst_type: Any) -> Self:
        return self._apply(lambda x: x.type(dst_type))

    def cpu(self: Self) -> Self:
        return self.to("cpu")

    def cuda(self: Self, device: object = None) -> Self:
        return self.to(gpu_named(device))

    def _cast(self: Self, dtype: str) -> Self:
        return self._apply(lambda x: x.to(dtype) if x.is_floating_point() else x)

    def float(self: Self) -> Self:
        return self._cast("float32")

    def double(self: Self) -> Self:
        return self._cast("float64")

    def half(self: Self) -> Self:
        return self._cast("float16")

    def bfloat16(self: Self) -> Self:
        return self._cast("bfloat16")


def _is_inexact(dtype: Any) -> bool:
    return bool(dtype.is_floating_point or dtype.is_complex)


def _mismatch(key: str, tensor: Tensor, value: object) -> str | None:
    if not isinstance(value, Tensor):
        return f"{key} must be a tensor, got {type(value).__name__}."
    if is_lazy(tensor) or value.shape == tensor.shape:
        return None
    return f"size mismatch for {key}: the state has {value.shape}, and the model {tensor.shape}."


def _load(value: Any, assign: bool, owner: Any, name: Any, tensor: Any) -> None:
    if assign:
        is_parameter = isinstance(tensor, Parameter)
        setattr(owner, name, Parameter(value, tensor.requires_grad) if is_parameter else value)
    elif not is_lazy(value):
        if is_lazy(tensor):
            tensor.materialize(value.shape)
        tensor.copy_(value)
