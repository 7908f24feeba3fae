export { loadOnnx as load, type Model, type Port } from "./nn/loaded.js";
