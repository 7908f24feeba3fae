"""Runs examples on one library, each in a fork of a process that has only imported it."""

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


def _snapshots(paddle, path, value):
    if isinstance(value, paddle.Tensor):
        values = None
        with suppress(Exception):
            values = np.array(value.numpy())
        yield path, Snapshot(list(value.shape), str(value.dtype), value.stop_gradient, values)
    elif isinstance(value, (list, tuple, dict)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _snapshots(paddle, f"{path}[{key!r}]", item)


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


def _execute(paddle, source):
    namespace = {"__name__": "__main__"}
    sys.addaudithook(_stay_offline)
    try:
        if source.startswith(_IN_FLOAT64):
            _use_float64(paddle)
        random.seed(SEED)
        np.random.seed(SEED)
        paddle.seed(SEED)
        exec(compile(source, "<example>", "exec"), namespace)
    except BaseException as error:
        message = str(error).strip().partition("\n")[0]
        return Outcome(f"{type(error).__name__}: {message}")
    finally:
        sys.stdout.flush()
    names = [name for name in namespace if not name.startswith("__")]
    found = (pair for name in names for pair in _snapshots(paddle, name, namespace[name]))
    return Outcome(tensors=dict(found))


def _be_the_fork(paddle, source, folder):
    os.setsid()
    signal.alarm(SECONDS)
    for descriptor, path in enumerate((os.devnull, folder / "stdout", os.devnull)):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    (folder / "scratch").mkdir()
    os.chdir(folder / "scratch")
    (folder / "outcome").write_bytes(pickle.dumps(_execute(paddle, source)))


def _run_in_fork(paddle, source):
    with TemporaryDirectory() as name:
        folder = Path(name)
        if (child := os.fork()) == 0:
            try:
                _be_the_fork(paddle, source, folder)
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


def run_examples(library, sources):
    """The outcome of each source, with `import paddle` giving `library`."""
    if library == "sampan":
        import_module("sampan._environment.aliases").install_aliases()
    paddle = import_module("paddle")
    return {source: _run_in_fork(paddle, source) for source in sources}
