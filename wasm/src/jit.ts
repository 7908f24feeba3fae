export { loadPaddle as load } from "./nn/loaded.js";
