"""Writes dense.onnx, and the seeds of the fuzzer, with the onnx package."""

from pathlib import Path

import onnx

MODELS = {
    "python/models/dense.onnx": """
        <ir_version: 8, opset_import: ["": 17], metadata_props: ["labels": "猫 狗"]>
        dense (float[batch, 2] x, float[batch, 1] shift) => (float[batch, 1] y)
        <float[2, 2] "fc.weight" = {1, -1, 2, 1}, float[2] "fc.bias" = {0, -1},
         float[2, 1] "head.weight" = {3, 4}> {
            sums = Gemm(x, "fc.weight", "fc.bias")
            hidden = Relu(sums)
            score = MatMul(hidden, "head.weight")
            y = Add(score, shift)
        }""",
    "fuzz/seeds/onnx/layers": """
        <ir_version: 8, opset_import: ["": 17]>
        layers (float[1, 1, 3, 3] x) => (y, z)
        <float[1, 1, 2, 2] w = {1, 2, 3, 4}, float[1] one = {1}, float[4] twice = {1, 1, 2, 2},
         int64[1] at = {1}, int64[1] end = {3}> {
            a = Conv<pads = [0, 1, 1, 0], strides = [1, 2]>(x, w)
            b = BatchNormalization(a, one, one, one, one)
            c = Resize<mode = "linear">(b, "", twice)
            d, e = MaxPool<kernel_shape = [2, 2], ceil_mode = 1>(c)
            f = Slice(d, at, end, end)
            y = Gather<axis = 2>(f, at)
            g, h, i = DynamicQuantizeLinear(x)
            z = MatMulInteger(g, g, i)
        }""",
    "fuzz/seeds/onnx/branches": """
        <ir_version: 8, opset_import: ["": 17, "sampan": 1]>
        branches (bool c, float[2, 2] x) => (y) {
            y = If(c) <
                then_branch = a () => (p) { p = Transpose<perm = [1, 0]>(x) },
                else_branch = b () => (q) {
                    q = sampan.flip<x = ["input:0"], axis = ["list:1", "int:0"]>(x)
                }>
        }""",
}

for name, text in MODELS.items():
    (Path(__file__).parents[2] / name).write_bytes(
        onnx.parser.parse_model(text).SerializeToString()
    )

dense, data = Path(__file__).with_name("dense.onnx"), Path(__file__).with_name("apart 数据#1")
apart = onnx.load(dense)
for weight in apart.graph.initializer:
    weight.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weight), weight.name))
data.unlink(missing_ok=True)  # onnx would append to it.
options = {"save_as_external_data": True, "location": data.name, "size_threshold": 0}
onnx.save(apart, dense.with_name("apart.onnx"), **options)
