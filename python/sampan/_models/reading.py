"""Opens the files of a model."""

import os
from functools import partial
from pathlib import Path

from sampan._bridge.wire import from_bytes
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan._models.layer import TranslatedLayer
from sampan._tensor import Tensor


def load(path: str | os.PathLike[str] | bytes) -> TranslatedLayer:
    """The model in an ONNX file, or in the bytes of one, as a layer."""
    if isinstance(path, (bytes, bytearray, memoryview)):
        return TranslatedLayer(*ops.load_model(from_bytes(path)))
    file = Path(path)
    if not file.is_file():
        raise ValueError(f"onnx.load: there is no file {file}")
    try:
        opened = ops.load_model(_read(file), partial(_read_beside, file))
    except ValueError as error:
        raise ValueError(f"onnx.load: {file}: {str(error).removeprefix('onnx.load: ')}") from None
    return TranslatedLayer(*opened)


def load_paddle(program: Path, parameters: Path) -> TranslatedLayer:
    """The model that Paddle 3 exported. One with no weights has no file of parameters."""
    weights = _read(parameters) if parameters.is_file() else from_bytes(b"")
    try:
        opened = ops.load_paddle_model(_read(program), weights)
    except ValueError as error:
        reason = str(error).partition(": ")[2]
        if reason.startswith("the parameters") and not parameters.is_file():
            reason = f"there is no file {parameters}"
        raise ValueError(f"jit.load: {program}: {reason}") from None
    return TranslatedLayer(*opened)


def load_prefix(prefix: str | os.PathLike[str]) -> TranslatedLayer:
    """What Sampan or Paddle exported under this prefix."""
    onnx, program, parameters, old = (
        Path(os.fspath(prefix) + suffix) for suffix in (".onnx", ".json", ".pdiparams", ".pdmodel")
    )
    if onnx.is_file():
        return load(onnx)
    if program.is_file():
        return load_paddle(program, parameters)
    if old.is_file():
        raise NotImplementedError(
            f"jit.load: {old} is in the format of Paddle 2. Export the model again with Paddle 3, "
            "or convert it with paddle2onnx."
        )
    raise ValueError(f"jit.load: there is neither {onnx} nor {program}")


def _read_beside(model: Path, location: str, offset: int, length: int) -> Tensor:
    file = Path(os.path.realpath(model.parent / location))
    # In a hub's cache, a model and its data are both links into one other folder.
    folders = model.parent.resolve(), model.resolve().parent
    if not any(map(file.is_relative_to, folders)):
        raise ValueError(f"its data {location} is a link that leaves the model's folder")
    if not file.is_file():
        raise ValueError(f"its data {location} is missing")
    if offset + length > file.stat().st_size:
        raise ValueError(f"its data {location} is truncated")
    return _read(file, offset, length)


def _read(path: Path, offset: int = 0, length: int | None = None) -> Tensor:
    with path.open("rb") as file:
        size = path.stat().st_size if length is None else length
        return Stream.of_file(file, offset, size).to_tensor()
