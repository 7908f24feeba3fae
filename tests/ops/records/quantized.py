import numpy as np
import paddle
from spec import Case, Record, X


def quantized(weight, bits=8):
    rows = weight.numpy().astype("float32").T
    if bits == 8:
        scales = abs(rows).max(1, keepdims=True) / np.float32(127)
        return np.round(rows / scales).astype("int8"), scales
    blocks = rows.reshape(len(rows), -1, 32)
    high, low = blocks.max(2, keepdims=True), blocks.min(2, keepdims=True)
    scales = np.where(high > -low, high, low) / np.float32(-8)
    steps = (np.round(blocks / scales).clip(-8, 7) + 8).astype("uint8").reshape(len(rows), -1)
    return steps[:, ::2] | steps[:, 1::2] << 4, scales[..., 0]


def dequantized(weight, scales):
    steps, scales = weight.numpy(), scales.numpy()
    if steps.dtype == "uint8":
        steps = np.stack([steps & 15, steps >> 4], -1).reshape(len(steps), -1).astype("int8") - 8
        scales = scales.repeat(32, 1)
    return (steps * scales).T


def linear(x, weight, scales, bias=None):
    matrix = paddle.to_tensor(dequantized(weight, scales).copy()).astype(x.dtype)
    return x @ matrix if bias is None else x @ matrix + bias


def bytes_of(outputs, inputs):
    scales = X(outputs, 1, low=1 / 64, high=1 / 16, dtype="float32")
    return X(outputs, inputs, low=-127, high=128, dtype="int8"), scales


def nibbles_of(outputs, inputs):
    scales = X(outputs, inputs // 32, low=-0.25, high=0.25, dtype="float32")
    return X(outputs, inputs // 2, low=0, high=256, dtype="uint8"), scales


RECORDS = [
    Record(
        "quantize_weight",
        [Case(X(5, 3)), Case(X(64, 2), 4), Case(X(1, 1), bits=8)],
        reference=quantized,
        grad=None,
    ),
    Record(
        "dequantize_weight",
        [Case(*bytes_of(3, 5)), Case(*nibbles_of(2, 64))],
        dtypes=("float32",),
        reference=dequantized,
        grad=None,
    ),
    Record(
        "quantized_linear",
        [
            Case(X(3), *bytes_of(2, 3)),
            Case(X(1, 2, 70), *bytes_of(5, 70), X(5)),
            Case(X(1, 160), *nibbles_of(3, 160)),
        ],
        reference=linear,
    ),
]
