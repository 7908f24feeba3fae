export * as functional from "./generated/audio-functional.js";
