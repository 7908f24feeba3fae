"""Runs examples on one library, each in a fork of a process that has only imported it."""

import ast
import os
import pickle
import random
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, partialmethod
from importlib import import_module
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

SEED = 2024
SECONDS = 60
_IN_FLOAT64 = "# In float64\n"
#: What PyTorch's examples take for granted.
_TORCH_IMPORTS = "import math, numpy, numpy as np, torch, torch.nn as nn, torch.nn.functional as F"
#: Some of PyTorch's examples make tensors of 100 MB. Of those, this many elements are compared.
_MOST_ELEMENTS = 100_000


@dataclass
class Snapshot:
    shape: list[int]
    dtype: str
    stop_gradient: bool
    #: None for a tensor that holds no dense elements.
    values: np.ndarray | None


@dataclass
class Outcome:
    error: str | None = None
    stdout: str = ""
    #: The tensors left in the namespace, by an expression such as `out[1]`.
    tensors: dict[str, Snapshot] = field(default_factory=dict)


def _of_paddle(x):
    values = None
    with suppress(Exception):
        values = np.array(x.numpy())
    return Snapshot(list(x.shape), str(x.dtype), x.stop_gradient, values)


def _of_torch(x):
    shape, values = [], None
    with suppress(Exception):  # A lazy parameter has no shape, and a sparse tensor no array.
        shape = list(x.shape)
        dense = x.detach().resolve_conj().resolve_neg()
        flat = (dense.float() if "bfloat" in str(x.dtype) else dense).numpy().ravel()
        values = flat[:: 1 + flat.size // _MOST_ELEMENTS].copy()
    return Snapshot(shape, str(x.dtype), not x.requires_grad, values)


def _snapshots(module, path, value):
    if isinstance(value, module.Tensor):
        yield path, (_of_torch if _is_torch(module) else _of_paddle)(value)
    elif isinstance(value, (list, tuple, dict)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _snapshots(module, f"{path}[{key!r}]", item)


def _is_torch(module):
    return module.__name__.endswith("torch")


def _stay_offline(event, _):
    # Paddle also downloads by running other programs.
    if event in ("socket.getaddrinfo", "socket.connect", "subprocess.Popen", "os.system"):
        raise PermissionError(f"an example may not use {event}")


def in_float64(source):
    """The same example, with float64 wherever it had float32."""
    return _IN_FLOAT64 + source.replace("float32", "float64")


def _call_in_float64(function, *args, **kwargs):
    given = signature(function).bind(*args, **kwargs).arguments
    return function(**{"dtype": "float64", **given})


def _use_float64(paddle):
    paddle.set_default_dtype("float64")
    # These have float32 as a default of their own.
    paddle.nn.BatchNorm.__init__ = partialmethod(paddle.nn.BatchNorm.__init__, dtype="float64")
    for module in (paddle.audio.features, paddle.audio.functional):
        for name in module.__all__:
            if "dtype" in signature(function := getattr(module, name)).parameters:
                setattr(module, name, partial(_call_in_float64, function))


def _run_on_paddle(paddle, source, namespace):
    if source.startswith(_IN_FLOAT64):
        _use_float64(paddle)
    paddle.seed(SEED)
    exec(compile(source, "<example>", "exec"), namespace)


def _run_on_torch(torch, source, namespace):
    """As at the prompt, where the value of each expression is printed."""
    exec(_TORCH_IMPORTS, namespace)
    if source.startswith(_IN_FLOAT64):
        torch.set_default_dtype(torch.float64)
    torch.manual_seed(SEED)
    exec(compile(ast.Interactive(ast.parse(source).body), "<example>", "single"), namespace)


def _execute(module, source):
    namespace = {"__name__": "__main__"}
    sys.addaudithook(_stay_offline)
    try:
        random.seed(SEED)
        np.random.seed(SEED)
        (_run_on_torch if _is_torch(module) else _run_on_paddle)(module, source, namespace)
    except BaseException as error:
        message = str(error).strip().partition("\n")[0]
        return Outcome(f"{type(error).__name__}: {message}")
    finally:
        sys.stdout.flush()
    names = [name for name in namespace if not name.startswith("__")]
    found = (pair for name in names for pair in _snapshots(module, name, namespace[name]))
    return Outcome(tensors=dict(found))


def _be_the_fork(module, source, folder):
    os.setsid()
    signal.alarm(SECONDS)
    for descriptor, path in enumerate((os.devnull, folder / "stdout", os.devnull)):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    (folder / "scratch").mkdir()
    os.chdir(folder / "scratch")
    (folder / "outcome").write_bytes(pickle.dumps(_execute(module, source)))


def _run_in_fork(module, source):
    with TemporaryDirectory() as name:
        folder = Path(name)
        if (child := os.fork()) == 0:
            try:
                _be_the_fork(module, source, folder)
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)  # Whatever the example left running.
        if status == -signal.SIGALRM:
            return Outcome(f"ran for more than {SECONDS} s")
        if not (folder / "outcome").exists():
            return Outcome(f"the process died with status {status}")
        outcome = pickle.loads((folder / "outcome").read_bytes())
        outcome.stdout = (folder / "stdout").read_text(errors="replace")
        return outcome


def run_examples(library, sources, on_sampan=False):
    """The outcome of each source on `library`, or on Sampan under that name."""
    if on_sampan:
        import_module("sampan._environment.aliases").install_aliases()
    module = import_module(library)
    return {source: _run_in_fork(module, source) for source in sources}
