"""The files in checkpoints/: what is in them, and how to tell that they were read rightly.

    python tests/python/checkpoint_samples.py write paddle
    python tests/python/checkpoint_samples.py check sampan

The last word is a folder there. The library is real Paddle, or Sampan under `python -m sampan`.
`paddle-numpy1` was written by Paddle with NumPy 1.26. Files that Sampan wrote are never written
again, since every later version must open them.
"""

import sys
from collections import OrderedDict
from importlib import import_module
from pathlib import Path

import numpy as np

CHECKPOINTS = Path(__file__).resolve().parent / "checkpoints"
ELEMENTS = [[0, 1, 2], [3, 50, 100]]
INTEGERS = ("uint8", "int8", "int16", "int32", "int64")
DTYPES = ("bool", *INTEGERS, "float16", "bfloat16", "float32", "float64", "complex64")


def named(tensor, name):
    tensor.name = name
    return tensor


def samples(paddle):
    """For each file, its content and the options that it is saved with."""
    base = paddle.to_tensor(ELEMENTS, "float32")
    dtypes = OrderedDict((d, named(base.astype(d), f"{d}_0")) for d in DTYPES)
    turned, scalar = named(base.T, "turned_0"), named(paddle.to_tensor(1 - 2j, "complex128"), "z")
    nested = {
        "model": OrderedDict(turned=turned, empty=named(paddle.zeros([0, 2]), "empty_0")),
        "history": [np.float32(0.5), (scalar, "é", None), {1, 2}],
        "arrays": [np.asfortranarray(np.array(ELEMENTS, ">i4")), np.array(["cat", "犬"])],
        "epoch": 2**70,
    }
    return {
        "dtypes.pdparams": (dtypes, {}),
        "dtypes.safetensors": (dtypes, {"safetensors": True}),
        "schedule.pdopt": ({"moment": turned, "LR_Scheduler": {"last_epoch": 3}}, {"protocol": 3}),
        "tensor.pdtensor": (scalar, {}),
        "nested-2.pdckpt": (nested, {"protocol": 2}),
        "nested-4.pdckpt": (nested, {}),
    }


def outline(value, names=True):
    """Plain data that is equal for equal contents."""
    if isinstance(value, dict):
        return {key: outline(item, names) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(outline(item, names) for item in value)
    if isinstance(value, (np.ndarray, np.generic)):
        return type(value), value.dtype.name, value.shape, value.tolist()
    if hasattr(value, "stop_gradient"):
        return names and value.name, str(value.dtype), list(value.shape), value.numpy().tolist()
    return value


def write(paddle, folder):
    for name, (content, options) in samples(paddle).items():
        paddle.save(content, str(folder / name), **options)


def check(paddle, folder):
    for name, (content, options) in samples(paddle).items():
        is_safetensors = "safetensors" in options
        loaded = paddle.load(str(folder / name), safetensors=is_safetensors)
        got, want = (outline(x, not is_safetensors) for x in (loaded, content))
        assert got == want, f"{folder / name} holds {got}, not {want}"


if __name__ == "__main__":
    action, folder = sys.argv[1:]
    {"write": write, "check": check}[action](import_module("paddle"), CHECKPOINTS / folder)
