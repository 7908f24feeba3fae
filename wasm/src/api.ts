/** All that the package exports, apart from the loading of the core. */
import { showInDevTools } from "./console.js";

export * as audio from "./audio.js";
export { type TensorOptions, toTensor } from "./data.js";
export type { FetchOptions, Progress } from "./download.js";
export { SampanError } from "./errors.js";
export { fetchModel } from "./fetch-model.js";
export {
  deserialize,
  deserializeMetadata,
  deserializeStream,
  serialize,
  serializeStream,
} from "./files.js";
export type { DType } from "./generated/enums.js";
export * as fft from "./generated/fft.js";
export * as linalg from "./generated/linalg.js";
export * as metric from "./generated/metric.js";
export * from "./generated/paddle.js";
export * as signal from "./generated/signal.js";
export { fromImageData, type ImageOptions, type Pixels, toImageData } from "./images.js";
export * as io from "./io.js";
export * as jit from "./jit.js";
export * as nn from "./nn/index.js";
export * as onnx from "./onnx.js";
export * as optimizer from "./optimizer/index.js";
export { getDevice, setDevice } from "./places.js";
export { keep, lazyGuard, memory, noGrad, scope } from "./scope.js";
export { Tensor } from "./tensor.js";
export type { Complex, Int64Tensor, Nested, Operand, Scalar, TypedArray } from "./types.js";
export * as vision from "./vision.js";

showInDevTools();
