"""Paddle's predictor, over a loaded model."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sampan._functions.grad_mode import no_grad
from sampan._generated import ops
from sampan._models import reading
from sampan._models.layer import TranslatedLayer
from sampan._tensor import Tensor as _Tensor
from sampan._tensor import to_tensor

__all__ = ["Config", "Predictor", "Tensor", "create_predictor"]

_PROGRAM_SUFFIXES = (".json", ".pdmodel", ".onnx")


class Config:
    """Takes the files of a program and its parameters, or a folder and the prefix of both."""

    def __init__(
        self, prog_file: str | os.PathLike[str] = "", params_file: str | os.PathLike[str] = ""
    ) -> None:
        self.set_model(prog_file, params_file)
        self._device = "cpu"
        self._threads: int | None = None

    def set_model(
        self, prog_file: str | os.PathLike[str], params_file: str | os.PathLike[str] = ""
    ) -> None:
        self._program, self._parameters = os.fspath(prog_file), os.fspath(params_file)

    def prog_file(self) -> str:
        return self._program

    def params_file(self) -> str:
        return self._parameters

    def enable_use_gpu(self, memory_pool_init_size_mb: int, device_id: int = 0) -> None:
        """Sampan takes a GPU's memory as it needs it, so the pool's first size has no effect."""
        self._device = f"gpu:{device_id}"

    def disable_gpu(self) -> None:
        self._device = "cpu"

    def use_gpu(self) -> bool:
        return self._device != "cpu"

    def set_cpu_math_library_num_threads(self, threads: int) -> None:
        """The number of threads of the whole process, from when the predictor is made."""
        self._threads = threads

    def enable_memory_optim(self, x: bool = True) -> None:
        """Either way, each value is freed at its last use."""

    def switch_ir_optim(self, x: bool = True) -> None:
        """Either way, the model is prepared as it loads."""

    def enable_mkldnn(self) -> None:
        """Sampan has one set of kernels for a CPU, and they are always used."""

    def disable_glog_info(self) -> None:
        """Sampan logs nothing."""

    def _load(self) -> TranslatedLayer:
        program = Path(self._program)
        if program.is_dir():
            return reading.load_prefix(program / self._parameters)
        if program.suffix == ".onnx":
            return reading.load(program)
        if program.suffix == ".json" and program.is_file() and self._parameters:
            return reading.load_paddle(program, Path(self._parameters))
        # A program names Paddle's files even if Sampan's jit.save has just written the model.
        has_suffix = program.suffix in _PROGRAM_SUFFIXES
        return reading.load_prefix(program.with_suffix("") if has_suffix else program)


class Tensor:
    """An input or an output of a predictor."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._value: _Tensor | None = None
        self._shape: list[int] = []

    def reshape(self, shape: Sequence[int]) -> None:
        """As in Paddle, `copy_from_cpu` then sets the shape again, to that of its array."""
        self._shape = list(shape)

    def shape(self) -> list[int]:
        return self._shape

    def copy_from_cpu(self, data: Any) -> None:
        self._hold(to_tensor(data))

    def copy_to_cpu(self) -> Any:
        return self._held().numpy()

    def _hold(self, value: _Tensor) -> None:
        self._value, self._shape = value, list(value.shape)

    def _held(self) -> _Tensor:
        if self._value is None:
            raise RuntimeError(f"{self._name} has no value yet: copy each input in, and then run")
        return self._value


class Predictor:
    def __init__(self, config: Config) -> None:
        self._model = config._load().to(config._device)
        if config._threads is not None:
            ops.set_num_threads(config._threads)
        self._inputs = {port.name: Tensor(port.name) for port in self._model.inputs}
        self._outputs = {port.name: Tensor(port.name) for port in self._model.outputs}

    def get_input_names(self) -> list[str]:
        return [*self._inputs]

    def get_output_names(self) -> list[str]:
        return [*self._outputs]

    def get_input_handle(self, name: str) -> Tensor:
        return _handle_named(name, self._inputs)

    def get_output_handle(self, name: str) -> Tensor:
        return _handle_named(name, self._outputs)

    def run(self, inputs: Sequence[Any] | None = None) -> list[_Tensor] | None:
        """Runs on `inputs` and gives the outputs, or else goes from handles to handles."""
        given = [handle._held() for handle in self._inputs.values()] if inputs is None else inputs
        with no_grad():
            found = self._model(*given)
        outputs = found if isinstance(found, list) else [found]
        for port, value in zip(self._model.outputs, outputs, strict=True):
            self._outputs[port.name]._hold(value)
        return None if inputs is None else outputs


def create_predictor(config: Config) -> Predictor:
    return Predictor(config)


def _handle_named(name: str, handles: dict[str, Tensor]) -> Tensor:
    if name not in handles:
        raise ValueError(f"the model has no {name!r}; it has {', '.join(handles)}")
    return handles[name]
