// ONNX Runtime runs models, so each op becomes a model of one node.
import { createRequire } from "node:module";

/** The bytes of a model whose inputs are named "0", "1", … and whose result is "y". */
export function onnxModel({ op, shapes }) {
  const { onnx } = createRequire(import.meta.url)(
    "./node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js",
  );
  const { FLOAT, INT64 } = onnx.TensorProto.DataType;
  // An op type, its attributes, and the one number of a last input.
  const node = {
    add: ["Add"],
    matmul: ["MatMul"],
    matmulTN: ["Gemm", { transA: 1 }],
    matmulNT: ["Gemm", { transB: 1 }],
    exp: ["Exp"],
    sum0: ["ReduceSum", { keepdims: 0 }, 0],
    sum1: ["ReduceSum", { keepdims: 0 }, 1],
    softmax: ["Softmax"],
    sort: ["TopK", { largest: 0 }, shapes[0][0]],
  }[op];
  if (!node) return null;
  const [opType, attributes = {}, number] = node;
  const floats = (name, sizes) => {
    const shape = sizes && { dim: sizes.map((dimValue) => ({ dimValue })) };
    return { name, type: { tensorType: { elemType: FLOAT, shape } } };
  };
  const input = shapes.map((shape, i) => floats(String(i), shape));
  const initializer =
    number === undefined ? [] : [{ name: "n", dataType: INT64, dims: [1], int64Data: [number] }];
  const type = onnx.AttributeProto.AttributeType.INT;
  const only = {
    opType,
    input: [...input, ...initializer].map(({ name }) => name),
    output: opType === "TopK" ? ["y", "positions"] : ["y"],
    attribute: Object.entries(attributes).map(([name, i]) => ({ name, type, i })),
  };
  const graph = { name: op, node: [only], input, initializer, output: [floats("y")] };
  const model = { irVersion: 8, opsetImport: [{ version: 17 }], graph };
  return [...onnx.ModelProto.encode(model).finish()];
}
