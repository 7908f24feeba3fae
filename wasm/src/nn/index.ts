export * from "../generated/layers.js";
export * as functional from "../generated/nn-functional.js";
export { clipGradNorm, clipGradNormAsync } from "./clip.js";
export * from "./containers.js";
export { buffer, Layer, type LoadOptions, parameter } from "./layer.js";
export { quantize } from "./quantize.js";
export * from "./recurrent.js";
export * from "./transformer.js";
