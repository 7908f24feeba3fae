export * as ops from "./generated/vision-ops.js";
