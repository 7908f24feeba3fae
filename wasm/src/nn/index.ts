export * as functional from "../generated/nn-functional.js";
export { clipGradNorm } from "./clip.js";
export { buffer, Layer, parameter } from "./layer.js";
export * from "./stateless.js";
export * from "./weighted.js";
