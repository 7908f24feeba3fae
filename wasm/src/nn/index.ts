export * as functional from "../generated/nn-functional.js";
export { Layer, parameter } from "./layer.js";
export { Linear, MSELoss, ReLU, Sequential } from "./layers.js";
