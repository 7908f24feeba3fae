"""`safetensors.torch` on WebAssembly, over `safetensors.paddle`."""

import os
from typing import Any

from sampan._safetensors import paddle
from sampan.torch._lifting import unwrap, wrap

_Tensors = dict[str, Any]
_Path = str | os.PathLike[str]


def _unwrapped(tensors: _Tensors) -> _Tensors:
    if not isinstance(tensors, dict):
        raise ValueError(f"save: expected a dict of tensors, got {type(tensors).__name__}")
    return {name: unwrap(x) for name, x in tensors.items()}


def save_file(tensors: _Tensors, filename: _Path, metadata: dict[str, str] | None = None) -> None:
    paddle.save_file(_unwrapped(tensors), filename, metadata)


def save(tensors: _Tensors, metadata: dict[str, str] | None = None) -> bytes:
    return paddle.save(_unwrapped(tensors), metadata)


def load_file(filename: _Path, device: str | int = "cpu") -> _Tensors:
    place = f"cuda:{device}" if isinstance(device, int) else device
    return {name: wrap(x) for name, x in paddle.load_file(filename, place).items()}


def load(data: bytes) -> _Tensors:
    return {name: wrap(x) for name, x in paddle.load(data).items()}


def save_model(model: Any, filename: _Path, metadata: dict[str, str] | None = None) -> None:
    """A tensor with several names is saved under the first in the alphabet."""
    state, first = model.state_dict(keep_vars=True), dict[int, str]()
    kept = {name: first.setdefault(id(state[name]), name) for name in sorted(state)}
    dropped = {name: other for name, other in kept.items() if other != name}
    save_file({name: state[name] for name in first.values()}, filename, dropped | (metadata or {}))


def load_model(
    model: Any, filename: _Path, strict: bool = True, device: str | int = "cpu"
) -> tuple[set[str], list[str]]:
    """Gives the missing and the unexpected names. One name is enough for a tensor with several."""
    own, state = model.state_dict(keep_vars=True), load_file(filename, device)
    values = {id(own[name]): x for name, x in state.items() if name in own}
    tied = {name: values[id(x)] for name, x in own.items() if id(x) in values}
    missing, unexpected = model.load_state_dict(tied | state, strict)
    return set(missing), unexpected
