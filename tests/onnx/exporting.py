"""Exports, and runs the file in ONNX Runtime."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime

import sampan as paddle
from sampan.utils import flatten

onnxruntime.set_default_logger_severity(4)


def exported(function, specs):
    """The model, which has passed ONNX's checker with its inference of shapes."""
    with TemporaryDirectory() as folder:
        paddle.onnx.export(function, prefix := Path(folder, "net"), specs)
        model = onnx.load(f"{prefix}.onnx")
    onnx.checker.check_model(model, full_check=True)
    return model


def runner(model):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [port.name for port in model.graph.input]
    return lambda *arrays: session.run(None, dict(zip(names, arrays, strict=True)))


def sample(spec, sizes, rng):
    """An array for `spec`, whose open axes take the next of `sizes`."""
    shape = [next(sizes) if size < 0 else size for size in spec.shape]
    if spec.dtype == paddle.float32:
        return rng.standard_normal(shape).astype("float32")
    return rng.integers(0, 2 if spec.dtype == paddle.bool else 5, shape).astype(spec.dtype.value)


def assert_agrees(function, specs, *cases):
    """Each case has a size for each open axis in turn. Gives the model."""
    model = exported(function, specs)
    run, rng = runner(model), np.random.default_rng(0)
    if isinstance(function, paddle.nn.Layer):
        function.eval()
    for case in cases:
        sizes = iter(case)
        arrays = [sample(spec, sizes, rng) for spec in specs]
        with paddle.no_grad():
            wanted = flatten(function(*map(paddle.to_tensor, arrays)))
        for got, each in zip(run(*arrays), map(paddle.Tensor.numpy, wanted), strict=True):
            # Untrained networks give logits of any size.
            scale = np.abs(each[np.isfinite(each)].astype(float)).max(initial=0)
            np.testing.assert_allclose(got, each, rtol=0, atol=1e-4 * scale, strict=True)
    return model
