export { type InputSpec, type InputSpecs, save, saveStream } from "./export.js";
export { loadOnnx as load, type Model, type Port } from "./nn/loaded.js";
