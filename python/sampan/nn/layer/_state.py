"""How a layer's tensors are saved, loaded and cast."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sampan._bridge.dtype import DType
from sampan._bridge.place import gpu_named, moved, resolved
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import as_dtype, from_data
from sampan.nn._parameter import set_checkpoint_name
from sampan.nn.layer._hooks import Hook, HookRemoveHelper
from sampan.nn.layer._members import Members

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

Self = TypeVar("Self", bound="State")


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


class State(Members):
    def __init__(self, dtype: DTypeLike) -> None:
        super().__init__()
        self._dtype: Any = dtype
        self._state_dict_hooks: OrderedDict[int, Hook] = OrderedDict()

    def state_dict(
        self,
        destination: dict[str, Any] | None = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
        *,
        prefix: str = "",
    ) -> dict[str, Any]:
        """The parameters and persistable buffers themselves, under their dotted paths."""
        state = OrderedDict() if destination is None else destination
        prefix += structured_name_prefix
        for name, tensor in (*self._parameters.items(), *self._buffers.items()):
            if tensor is not None and name not in self._non_persistable_buffer_names_set:
                state[prefix + name] = tensor if keep_vars else tensor.detach()
        for name, layer in self._sub_layers.items():
            if include_sublayers and layer is not None:
                State.state_dict(layer, state, True, f"{prefix}{name}.", use_hook, keep_vars)
        for hook in self._state_dict_hooks.values() if use_hook else ():
            if (changed := hook.function(state)) is not None:
                state = changed
        return state

    def to_static_state_dict(self) -> dict[str, Any]:
        """`state_dict` with the buffers that are not persistable."""
        return self.state_dict() | dict(self.named_buffers(remove_duplicate=False))

    def register_state_dict_hook(self, hook: Callable[..., Any]) -> HookRemoveHelper:
        """Lets `hook(state)` change or replace what `state_dict` returns."""
        return HookRemoveHelper(self._state_dict_hooks, Hook(hook))

    def _match(
        self, given: Mapping[str, Any], by_path: bool
    ) -> tuple[list[tuple[Tensor, Tensor]], dict[str, str], list[str]]:
        """Each tensor with its new value, why the others have none, and the keys left over."""
        if not isinstance(given, Mapping):
            raise TypeError(f"set_state_dict: the state must be a dict, got {type(given).__name__}")
        matched: dict[str, tuple[Tensor, Tensor]] = {}
        missing = {}
        for path, tensor in State.state_dict(self, use_hook=False).items():
            key = path if by_path else tensor.name
            if key in matched and matched[key][0] is not tensor:
                raise ValueError(f"set_state_dict: two tensors are named {key}; load them by path")
            if (value := given.get(key)) is None:
                missing[key] = "the given state lacks it"
                continue
            value = value if isinstance(value, Tensor) else from_data(value, None)
            if value.shape != tensor.shape:
                missing[key] = f"its shape is {[*tensor.shape]}, got {[*value.shape]}"
            elif value.dtype is not tensor.dtype:
                raise AssertionError(f"set_state_dict: {key} is {tensor.dtype}, got {value.dtype}")
            else:
                matched[key] = tensor, value
        return [*matched.values()], missing, [key for key in given if key not in matched]

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Copies in the values that fit. Returns the keys that got none, and those not used."""
        matched, missing, unexpected = self._match(state_dict, use_structured_name)
        for key, reason in missing.items():
            warnings.warn(f"set_state_dict: skipped {key}: {reason}", stacklevel=2)
        for tensor, value in matched:
            ops.set_value(tensor, value)
            set_checkpoint_name(tensor, value._name)
        return [*missing], unexpected

    set_dict = load_dict = set_state_dict

    def load_state_dict(self, state_dict: Mapping[str, Any], strict: bool = True) -> Any:
        """`set_state_dict`, which with `strict` refuses a state that does not fit exactly."""
        if strict:
            _, missing, unexpected = self._match(state_dict, True)
            if missing or unexpected:
                raise RuntimeError(f"load_state_dict: missing {missing}, unexpected {unexpected}")
        return IncompatibleKeys(*self.set_state_dict(state_dict))

    def _cast(
        self: Self,
        dtype: DTypeLike,
        floats_only: bool = False,
        excluded: type | Sequence[type] | None = None,
    ) -> Self:
        """Casts in place, so that an optimizer still holds the parameters."""
        kept = excluded if isinstance(excluded, Sequence) else [excluded]
        for layer in self.sublayers(include_self=True):
            if type(layer) not in kept:
                layer._cast_own(dtype, floats_only)
        return self

    def _cast_own(self, dtype: DTypeLike, floats_only: bool) -> None:
        wanted, self._dtype = as_dtype(dtype), dtype
        for tensor in (*self.parameters(False), *self.buffers(False)):
            if floats_only and not tensor.is_floating_point():
                continue
            if ops.is_blank(tensor):
                ops.set_data(tensor, ops.blank_tensor(tensor.shape, wanted))
            else:
                ops.set_data(tensor, ops.astype(tensor.detach(), wanted))

    def to(
        self: Self,
        device: object = None,
        dtype: DTypeLike | None = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
    ) -> Self:
        """Moves every parameter and buffer to a device and casts it. They stay the same tensors."""
        if device is not None:
            place, waits = resolved(device), blocking is not False and not non_blocking
            for tensor in (*self.parameters(), *self.buffers()):
                if (there := moved(own := tensor.detach(), place, waits)) is not own:
                    ops.set_data(tensor, there)
        return self if dtype is None else self._cast(dtype)

    def astype(self: Self, dtype: DTypeLike) -> Self:
        """Casts the float parameters and buffers."""
        return self._cast(as_dtype(dtype), floats_only=True)

    def cpu(self: Self) -> Self:
        return self.to("cpu")

    def cuda(self: Self, device: object = None) -> Self:
        return self.to(gpu_named(device))

    def float(self: Self, excluded_layers: type | Sequence[type] | None = None) -> Self:
        return self._cast(DType.float32, True, excluded_layers)

    def float16(self: Self, excluded_layers: type | Sequence[type] | None = None) -> Self:
        return self._cast(DType.float16, True, excluded_layers)

    def bfloat16(self: Self, excluded_layers: type | Sequence[type] | None = None) -> Self:
        return self._cast(DType.bfloat16, True, excluded_layers)

    def double(self: Self) -> Self:
        return self.astype(DType.float64)

    def half(self: Self) -> Self:
        return self.astype(DType.float16)
