export * from "./lbfgs.js";
export * as lr from "./lr.js";
export { Optimizer, type OptimizerOptions, type ParameterGroup } from "./optimizer.js";
export * from "./rules.js";
