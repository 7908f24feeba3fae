"""Runs the samples in records/ on real Paddle, and writes what it gives to recorded/.

npm run record [-- FAMILY…]
"""

import dataclasses
import json
import math
import runpy
import sys
import warnings
import zlib
from pathlib import Path

import numpy as np
import paddle
from spec import Data, X

HERE = Path(__file__).parent


def sample(x, dtype, rng):
    count = math.prod(x.shape)
    if dtype == "bool":
        return rng.random(count) < 0.5
    if "int" in dtype:
        return rng.integers(max(x.low, 0) if dtype == "uint8" else x.low, x.high, count)
    choices = [k / 64 for k in range(int(x.low * 64), int(x.high * 64)) if k % 32]
    parts = [rng.choice(choices, count, replace=count > len(choices)) for _ in range(2)]
    return parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]


def build(argument, dtype, rng, inputs):
    """Makes the tensors in an argument, and lists them in `inputs` in the order met."""
    if isinstance(argument, (list, tuple)):
        return type(argument)(build(item, dtype, rng, inputs) for item in argument)
    if not isinstance(argument, (X, Data)):
        return argument
    dtype = argument.dtype or dtype
    if isinstance(argument, X):
        array = sample(argument, dtype, rng).reshape(argument.shape)
    else:
        array = np.array(argument.elements)
    wide = array.astype("float32" if dtype == "bfloat16" else dtype)
    inputs.append(paddle.to_tensor(wide).astype(dtype))
    return inputs[-1]


def number(x, digits):
    if not isinstance(x, float):
        return x
    return float(f"{x:.{digits}g}") if math.isfinite(x) else {"float": str(x)}


def encode(value):
    if isinstance(value, paddle.Tensor):
        dtype = str(value.dtype).removeprefix("paddle.")
        array = (value.astype("float32") if dtype == "bfloat16" else value).numpy()
        return encode(array) | {"dtype": dtype}
    if isinstance(value, (np.ndarray, np.generic)):
        flat = np.array(value).ravel()
        flat = flat.view(flat.real.dtype)
        data = [number(x, 13 if flat.itemsize == 8 else 9) for x in flat.tolist()]
        return {"dtype": value.dtype.name, "shape": list(value.shape), "data": data}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, slice):
        return {"slice": [value.start, value.stop, value.step]}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    return {"ellipsis": True} if value is ... else number(value, 17)


def tensors_in(value):
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if isinstance(value, paddle.Tensor) else []


def is_wide(tensor):
    return tensor.dtype in (paddle.float64, paddle.complex128)


def gradients(outputs, inputs):
    """The gradient of the outputs under the weights that tests/core/op_test.cpp also uses."""
    pairs = []
    for k, output in enumerate(tensors_in(outputs)):
        if is_wide(output) and not output.stop_gradient:
            angles = np.arange(output.size).reshape(output.shape) + k + 1.0
            weights = np.exp(1j * angles) if output.is_complex() else np.cos(angles)
            pairs.append((output, paddle.to_tensor(np.array(weights))))
    if not pairs:
        raise ValueError('Paddle gives no gradient; set grad to None or "differences"')
    tracked = [x for x in inputs if is_wide(x)]
    return paddle.grad([y for y, _ in pairs], tracked, [w for _, w in pairs], allow_unused=True)


def paddle_op(name):
    homes = (paddle.fft, paddle, paddle.linalg, paddle.nn.functional, paddle.Tensor)
    homes += (paddle.signal, paddle.audio.functional, paddle.vision.ops)
    return next(getattr(home, name) for home in homes if hasattr(home, name))


def run(record, case, dtype, seed):
    rng, inputs = np.random.default_rng(seed), []
    args = build(case.args, dtype, rng, inputs)
    kwargs = {key: build(case.kwargs[key], dtype, rng, inputs) for key in sorted(case.kwargs)}
    line = {"op": record.op, "args": encode(args)}
    line["kwargs"] = {key: encode(value) for key, value in kwargs.items()}

    grad = record.grad if any(map(is_wide, inputs)) else None
    if grad in ("paddle", "both"):
        for x in filter(is_wide, inputs):
            x.stop_gradient = False
    paddle.seed(1)
    result = (record.reference or paddle_op(record.op))(*args, **kwargs)
    line["result"] = encode(result)
    if grad in ("paddle", "both"):
        line["grads"] = encode(gradients(result, inputs))
    if grad in ("differences", "both"):
        line["differences"] = True
    if record.conditioning != 1:
        line["conditioning"] = record.conditioning
    if record.partly_float32 and dtype == "float64":
        line["partly_float32"] = True
    return line


def record_family(path):
    lines, failures = [], 0
    for listed in runpy.run_path(str(path))["RECORDS"]:
        for position, case in enumerate(listed.cases):
            record = dataclasses.replace(listed, **case.overrides)
            for dtype in record.dtypes:
                name = f"{record.op} case {position} in {dtype}"
                try:
                    line = run(record, case, dtype, zlib.crc32(name.encode()))
                except Exception as error:
                    print(f"{path.name}: {name}: {' '.join(str(error).split())[:200]}")
                    failures += 1
                else:
                    lines.append(json.dumps(line, separators=(",", ":")) + "\n")
    # A case with no tensor in it is the same in every dtype.
    (HERE / "recorded" / f"{path.stem}.jsonl").write_text("".join(dict.fromkeys(lines)))
    return failures


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    records = HERE / "records"
    paths = [records / f"{name}.py" for name in sys.argv[1:]] or sorted(records.glob("*.py"))
    sys.exit(sum(map(record_family, paths)) > 0)
