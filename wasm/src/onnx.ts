export { type InputSpec, type InputSpecs, save } from "./export.js";
export { loadOnnx as load, type Model, type Port } from "./nn/loaded.js";
