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


def trainee(paddle):
    """A new network and optimizer, whose parameters have the same names in every call."""
    nn = paddle.nn
    with paddle.utils.unique_name.guard():
        net = nn.Sequential(nn.Conv2D(1, 2, 2), nn.BatchNorm2D(2), nn.Flatten(), nn.Linear(8, 3))
    schedule = paddle.optimizer.lr.StepDecay(0.05, step_size=2, gamma=0.5)
    # The norm cancels the bias before it, and Adam would magnify the noise in that gradient.
    net[0].bias.stop_gradient = True
    return net, paddle.optimizer.Adam(schedule, parameters=net.parameters()), schedule


def train(paddle, steps, net, optimizer, schedule):
    """The network's predictions after more steps."""
    images = paddle.to_tensor(np.sin(np.arange(54, dtype="float32") ** 2).reshape(6, 1, 3, 3))
    labels = paddle.to_tensor([0, 1, 2, 2, 1, 0])
    net.train()
    for _ in range(steps):
        paddle.nn.functional.cross_entropy(net(images), labels).backward()
        optimizer.step()
        optimizer.clear_grad()
        schedule.step()
    net.eval()
    return net(images).numpy()


def write_run(paddle, folder):
    """A checkpoint after three steps, with the predictions then and after three more."""
    paddle.seed(0)
    net, optimizer, _ = parts = trainee(paddle)
    halfway = train(paddle, 3, *parts)
    paddle.save(net.state_dict(), str(folder / "run.pdparams"))
    paddle.save(optimizer.state_dict(), str(folder / "run.pdopt"))
    np.save(folder / "run.npy", [halfway, train(paddle, 3, *parts)])


def check_run(paddle, folder, tolerance=1e-5):
    paddle.seed(1)
    net, optimizer, _ = parts = trainee(paddle)
    net.set_state_dict(paddle.load(str(folder / "run.pdparams")))
    optimizer.set_state_dict(paddle.load(str(folder / "run.pdopt")))
    predictions = [train(paddle, steps, *parts) for steps in (0, 3)]
    np.testing.assert_allclose(predictions, np.load(folder / "run.npy"), 0, tolerance)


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
    for step in {"write": (write_run, write), "check": (check_run, check)}[action]:
        step(import_module("paddle"), CHECKPOINTS / folder)
